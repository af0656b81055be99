"""From plans to results: side conditions, reasons, sampling, and the guards against empty steps."""
