"""Names that prose uses for MeSH's terms and that MeSH does not list: "renal damage", "quadriplegic", "STAT3"."""

import re
from collections.abc import Iterator

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.text.lexicon import Table
from analytics.text.tokens import CAPITALS, FUNCTION, NUMBER, SPACE, TIGHT, Tokens, chain
from analytics.text.words import hash64

_DISEASE_HEADS = """disease disorder damage injury toxicity dysfunction impairment abnormality disturbance lesion
deficit""".split()
_NEOPLASM_HEADS = "carcinoma tumor cancer adenocarcinoma malignancy".split()
_SAME_HEADS = {
    "diseases": _DISEASE_HEADS,
    "disorders": _DISEASE_HEADS,
    "neoplasms": _NEOPLASM_HEADS,
    "hemorrhage": ["bleeding", "bleed", "hemorrhage"],
    "injuries": ["injury", "damage", "trauma"],
    "infarction": ["infarct"],
    "tachycardia": ["tachyarrhythmia"],
}
_SAME_SITES = {
    "kidney": ["renal"],
    "liver": ["hepatic", "hepatocellular"],
    "heart": ["cardiac"],
    "lung": ["pulmonary"],
    "stomach": ["gastric"],
    "eye": ["ocular"],
    "skin": ["cutaneous"],
    "brain": ["cerebral"],
    "urinary bladder": ["bladder"],
    "nervous system": ["neurologic", "neurological", "neuronal"],
    "central nervous system": ["CNS"],
    "cognition": ["cognitive"],
    "vision": ["visual"],
    "hearing": ["auditory"],
    "muscular": ["muscle"],
    "mental": ["psychiatric"],
    "sleep wake": ["sleep"],
    "endocrine system": ["endocrine"],
    "mouth": ["oral"],
    "colonic": ["colon"],
    "prostatic": ["prostate"],
    "uterine cervical": ["cervical"],
}
# The ending of a disease's name, and that of its adjective.
_ADJECTIVES = (
    ("ia", "ic"),
    ("osis", "otic"),
    ("esis", "etic"),
    ("esia", "etic"),
    ("oma", "omatous"),
    ("pathy", "pathic"),
)

# Symbols of cell biology that authors seldom spell out, and that are not among MeSH's names.
EVERYDAY_SYMBOLS = {
    "D051057": "Akt AKT",  # Proto-Oncogene Proteins c-akt
    "D048049": "ERK Erk",  # Extracellular Signal-Regulated MAP Kinases
    "D048031": "JNK",  # JNK Mitogen-Activated Protein Kinases
    "D048051": "p38",  # p38 Mitogen-Activated Protein Kinases
    "D058570": "mTOR",  # TOR Serine-Threonine Kinases
    "D011493": "PKC",  # Protein Kinase C
    "D017868": "PKA",  # Cyclic AMP-Dependent Protein Kinases
    "D051028": "Bax BAX",  # bcl-2-Associated X Protein
    "D016271": "c-Myc Myc MYC",  # Proto-Oncogene Proteins c-myc
    "D016760": "c-Fos",  # Proto-Oncogene Proteins c-fos
    "D011065": "PARP",  # Poly(ADP-ribose) Polymerases
    "D016328": "NFkappaB NF-kB NFkB",  # NF-kappa B
    "D014409": "TNF-a TNFa TNFalpha",  # Tumor Necrosis Factor-alpha
    "D016212": "TGF-b",  # Transforming Growth Factor beta
    "D053773": "TGF-b1",  # Transforming Growth Factor beta1
    "D007371": "IFN-gamma IFN-g IFNgamma",  # Interferon-gamma
    "D052250": "eNOS",  # Nitric Oxide Synthase Type III
    "D013482": "SOD",  # Superoxide Dismutase
    "D010982": "PDGF",  # Platelet-Derived Growth Factor
    "D016222": "bFGF",  # Fibroblast Growth Factor 2
    "D017228": "HGF",  # Hepatocyte Growth Factor
    "D018631": "Ras",  # ras Proteins
    "D002097": "CRP",  # C-Reactive Protein
    "D008070": "LPS",  # Lipopolysaccharides
    "D017382": "ROS",  # Reactive Oxygen Species
    "D005640": "FSH",  # Follicle Stimulating Hormone
    "D013972": "TSH",  # Thyrotropin
}

_HUMAN_MICRORNA = re.compile(r"MIRN(\d+[A-Za-z]?) microRNA, human")

# Prose has "STAT3" where MeSH has "STAT3 protein, human". These are the words that MeSH puts around a symbol.
_AROUND_SYMBOLS = (("", "protein"), ("human", "protein"), ("", "kinase"), ("", "antigen"), ("mouse", "protein"))
_LONGEST_SYMBOL = 4  # tokens, as in "TGF-b1a"
_LEAST_CAPITALS = 4  # a shorter word in capitals mostly abbreviates something else


def of_disease(name: str) -> Iterator[str]:
    *modifiers, head = " ".join(reversed(name.lower().split(", "))).split()
    for ending, adjective_ending in _ADJECTIVES:
        if head.endswith(ending):
            yield " ".join([*modifiers, head.removesuffix(ending) + adjective_ending])
    if not modifiers:
        return
    site = " ".join(modifiers)
    for same_site in [site, *_SAME_SITES.get(site, [])]:
        for same_head in _SAME_HEADS.get(head, [head]):
            yield f"{same_site} {same_head}"
            yield f"{same_head} of the {same_site}"
        if head in ("diseases", "disorders"):
            yield f"impaired {same_site} function"


def of_microrna(name: str) -> Iterator[str]:
    """MeSH has "MIRN21 microRNA, human", where prose has "miR-21"."""
    if microrna := _HUMAN_MICRORNA.fullmatch(name):
        yield f"miR-{microrna[1].lower()}"
        yield f"microRNA-{microrna[1].lower()}"


def _symbols(tokens: Tokens) -> tuple[Array, Array]:
    """The first and last tokens of what looks like a gene's symbol: "STAT3", "Bcl-2", "mTOR" or "Akt"."""
    starts_lower = np.array([tokens.text[start].islower() for start in tokens.start.tolist()])
    is_word = starts_lower & ~tokens.has(CAPITALS) & (tokens.end - tokens.start > 5)  # as "induced" in "p53-induced"
    capitalised = np.bincount(tokens.sentence, starts_lower, len(tokens.lengths)) < tokens.lengths / 2  # as titles are
    first = np.flatnonzero((tokens.gap != TIGHT) | is_word)
    last = np.append(first[1:], len(tokens)) - 1
    letters = tokens.end[last] - tokens.start[first]
    has_number = np.logical_or.reduceat(tokens.has(NUMBER), first)
    in_capitals = tokens.has(CAPITALS)[first] & ((letters >= _LEAST_CAPITALS) | starts_lower[first])
    is_a_name = ~starts_lower[first] & ~tokens.has(CAPITALS)[first]
    is_a_name &= (letters <= 4) & (tokens.gap[first] == SPACE) & ~capitalised[tokens.sentence[first]]
    chosen = (has_number | in_capitals | is_a_name) & (letters >= 3) & (last - first < _LONGEST_SYMBOL)
    chosen &= ~tokens.has(NUMBER | FUNCTION)[first]
    chosen &= tokens.exact[first] != hash64("eGFR")  # a measure of the kidneys, and not the receptor EGFR
    return first[chosen], last[chosen]


def of_symbols(tokens: Tokens, names: Table) -> Iterator[tuple[Array, Array, Array]]:
    """The first tokens, last tokens and terms of the symbols that MeSH's `names` have with other words around them."""
    first, last = _symbols(tokens)
    for before, after in _AROUND_SYMBOLS:
        hashes = tokens.word[first]
        if before:
            hashes = chain(np.full(len(first), hash64(before), np.uint64), hashes)
        for place in range(1, _LONGEST_SYMBOL):
            longer = first + place <= last
            hashes[longer] = chain(hashes[longer], tokens.word[first[longer] + place])
        rows = arrays.find(names.keys, chain(hashes, np.full(len(first), hash64(after), np.uint64)))
        known = (rows >= 0) & (names.terms[rows] >= 0)
        yield first[known], last[known], names.terms[rows[known]]
        first = first[~known]
        last = last[~known]
