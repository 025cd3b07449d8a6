FROM python:3.11-slim
WORKDIR /app
COPY . .
# For the CUDA build of torch, set this to nothing.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN if [ -n "$TORCH_INDEX" ]; then \
      pip install --no-cache-dir --no-deps --constraint constraints.txt --index-url "$TORCH_INDEX" torch; \
    fi \
 && pip install --no-cache-dir --constraint constraints.txt . \
 && useradd --create-home talegraph && mkdir /data && chown talegraph /data
USER talegraph
ENV TALEGRAPH_HOME=/data HF_HOME=/data/huggingface HF_HUB_DISABLE_TELEMETRY=1
ENTRYPOINT ["talegraph"]
