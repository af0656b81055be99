"""What a repository keeps around its documents: configuration, baseline, cache and fixes."""
