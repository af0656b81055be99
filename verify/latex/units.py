def is_unit(text: str) -> bool:
    return False


def measured(context, items):
    return items
