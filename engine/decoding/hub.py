"""Base models from Hugging Face, by name."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils.tqdm import disable_progress_bars

from kg_loader.errors import DownloadError

SETTINGS = ["config.json", "generation_config.json", "tokenizer_config.json", "chat_template.jinja"]
# A model is fetched in the first of these layouts that it has. COMET's checkpoint is older than safetensors.
LAYOUTS = {
    ("*.safetensors", "tokenizer.json"): [*SETTINGS, "model*.safetensors", "model*.index.json", "tokenizer.json"],
    ("pytorch_model.bin", "vocab.json"): [*SETTINGS, "pytorch_model.bin", "vocab.json", "merges.txt", "*token*.json"],
}
SAMPLES, SAMPLE = 2048, 8192  # pieces of a file, and the bytes in each


def find_base(name: str) -> Path | None:
    """Return the model's folder if it is on this computer, without using the network."""
    if Path(name).is_dir():
        return Path(name)
    for needed, files in LAYOUTS.items():
        with suppress(OSError, ValueError):
            folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=files, local_files_only=True))
            # An interrupted download leaves the folder without some of its files.
            if all(any(folder.glob(pattern)) for pattern in ("config.json", *needed)):
                return folder
    return None


def fetch_base(name: str) -> Path:
    """Return the model's folder, downloading it the first time."""
    if folder := find_base(name):
        return folder
    try:
        for needed, patterns in LAYOUTS.items():
            with disable_progress_bars():
                files = huggingface_hub.snapshot_download(name, allow_patterns=patterns, dry_run=True)
            if all(any(Path(file.filename).match(pattern) for file in files) for pattern in needed):
                size = sum(file.file_size or 0 for file in files if file.will_download)
                print(f"Downloading {name} from Hugging Face ({size / 1e9:.2f} GB, once)", file=sys.stderr)
                return Path(huggingface_hub.snapshot_download(name, allow_patterns=patterns))
        raise FileNotFoundError("it has no weights and tokenizer for PyTorch")
    except Exception as error:  # the hub raises its own errors, those of its HTTP client and those of the disk
        reason = str(error).strip().partition("\n")[0]
        raise DownloadError(f"{name} could not be downloaded ({reason}): check the name and the network") from error


def fingerprint(folder: Path) -> str:
    """Return a digest of a model's or an adapter's files that is the same for a copy. Large ones are sampled."""
    digest = hashlib.sha256()
    patterns = ("*.safetensors", "*.bin", "*.index.json", "adapter_config.json", "tokenizer.json", *SETTINGS)
    for path in sorted({path for pattern in patterns for path in folder.glob(pattern)}):
        size = path.stat().st_size
        digest.update(f"{path.name} {size}".encode())
        with path.open("rb") as file:
            for start in range(0, size, max(size // SAMPLES, SAMPLE)):
                file.seek(start)
                digest.update(file.read(SAMPLE))
    return digest.hexdigest()[:16]
