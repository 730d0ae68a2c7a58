"""The parts of speech that the Positional Transformer's authors used."""

from claimscan_core.errors import ClaimScanError


def unigram_tags() -> dict[str, str]:
    """Return each word of the Brown corpus, with the tag that NLTK's unigram tagger gives it."""
    try:
        from nltk import UnigramTagger
        from nltk.corpus import brown

        tagger = UnigramTagger(brown.tagged_sents())
    except (ImportError, LookupError) as error:
        raise ClaimScanError(
            "This recipe needs NLTK and its Brown corpus. Run `pip install nltk` and `python -m nltk.downloader brown`."
        ) from error
    return dict(tagger.tag(sorted(set(brown.words()))))
