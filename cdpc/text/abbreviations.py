"""English words that decide what a full stop means. All are in lower case, without the stop."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words("""
    mr mrs ms messrs mme mlle dr drs prof rev hon pres gov sen rep gen col lt maj capt sgt cpl
    pvt adm cmdr supt atty fr mt reps sens
""")
"""With a capital they lead into a name; without, they may end a sentence."""

LEADING = _words("vs cf viz e.g eg i.e approx attn p.s mr mrs")
"""They lead into more words, so they never end a sentence."""

TRAILING = _words("""
    inc corp co ltd bros plc llc jr sr esq etc al ph.d dept univ assn intl govt misc st ave blvd
    rd hwy ft apt jan feb apr aug sep sept oct nov dec tue tues thu thur thurs fri lb lbs oz hr
    hrs yr yrs mins sq pt calif fla conn ariz colo mich minn tenn okla wis va ga v eds ibid
""")
"""They keep their stop, which may end the sentence too."""

NUMBERING = _words("""
    no nos fig figs vol vols p pp ch chap sec art para eq ref refs tab ext tel est ca ex min max
    mar jun jul mon wed sat sun rs
""")
"""They are abbreviations only before a number: "No. 5", but "He said no." """

OPENERS = _words("""
    the a an this that these those there here i you he she it we they my your his her its our
    their who what when where why how which but and or so yet then now however also if as in on
    at for after before although though because while since some many most all each every both
    no not yes do does did don't is are was were can could would should have has please let
    let's thanks thank i'm i'll i've it's that's we'll we're he's she's they're there's
    nobody everyone someone nothing mr. mrs. ms. dr.
""")
"""With a capital they start a sentence, even after an abbreviation."""
