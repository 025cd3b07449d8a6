"""A model of transformers to an int8 graph for ONNX Runtime, made once and kept in the home folder."""
