"""Tools for grammar writers, and the bridges to spaCy and ONNX."""
