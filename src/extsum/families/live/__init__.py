"""Systems that extsum runs but does not train. Each kind is named by its key under `systems`."""

# Each gives what opens it, and the other keys that it takes.
KINDS = {
    "function": (
        "extsum.families.live.function:open_function",
        ("version", "max_calls", "max_words"),
    ),
    "huggingface": (
        "extsum.families.live.huggingface:HuggingFace",
        ("prompt", "decoding", "version", "max_calls", "max_words", "batch_size"),
    ),
    "endpoint": (
        "extsum.families.live.endpoint:Endpoint",
        ("prompt", "decoding", "version", "max_calls", "max_words"),
    ),
    "run": ("extsum.families.saved:open_run", ("code",)),
}
LIBRARIES = {"huggingface": ("torch", "transformers"), "endpoint": ("openai",)}
CHAT_PROMPT = "Summarise this text in three sentences.\n\n{text}"
