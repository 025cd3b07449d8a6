"""Base models from Hugging Face, by name."""

import sys
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils.tqdm import disable_progress_bars

from kg_loader.errors import DownloadError

FILES = ["config.json", "model*.safetensors", "model.safetensors.index.json", "tokenizer.json", "tokenizer_config.json"]


def find_base(name: str) -> Path | None:
    """Return the model's folder if it is on this computer, without using the network."""
    if Path(name).is_dir():
        return Path(name)
    try:
        folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    # An interrupted download leaves the folder without some of its files.
    is_whole = any(folder.glob("*.safetensors")) and all(
        (folder / file).exists() for file in ("config.json", "tokenizer.json")
    )
    return folder if is_whole else None


def fetch_base(name: str) -> Path:
    """Return the model's folder, downloading it the first time."""
    if folder := find_base(name):
        return folder
    try:
        with disable_progress_bars():
            files = huggingface_hub.snapshot_download(name, allow_patterns=FILES, dry_run=True)
        size = sum(file.file_size or 0 for file in files if file.will_download)
        print(f"Downloading {name} from Hugging Face ({size / 1e9:.2f} GB, once)", file=sys.stderr)
        return Path(huggingface_hub.snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # the hub raises its own errors, those of its HTTP client and those of the disk
        reason = str(error).strip().partition("\n")[0]
        raise DownloadError(f"{name} could not be downloaded ({reason}): check the name and the network") from error
