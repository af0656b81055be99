def folded(context, term):
    return term
