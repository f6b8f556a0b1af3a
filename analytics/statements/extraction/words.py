"""The words that the patterns know. Each has one class, and a trigger also has a sense.

Words are compared in their plain form, so "inhibit" covers "inhibits". An underscore joins the words of a phrase.
"""

from collections.abc import Iterator

# Words that give a sentence its structure, by class.
STRUCTURE = {
    "A": "a an",
    "DETERMINER": "the this these its their both either all some several many various",
    "BE": "is are was were be been being remain remained",
    "AUXILIARY": """has have had can could may might will would do does did shown_to found_to known_to reported_to
        demonstrated_to able_to appear_to appeared_to seem_to seemed_to thought_to tended_to proved_to proven_to
        sufficient_to""",
    "ADVERB": "also further however thus therefore moreover furthermore here then often still alone itself not_only",
    "NOT": "not never cannot fail_to failed_to unable_to",
    "NO": "no neither",
    "AND": "and or nor as_well_as but_also",
    "BUT": "but",
    "OF": "of",
    "BY": "by",
    "THROUGH": "through via",
    "IN": "in within",
    "ON": "on",
    "FOR": "for",
    "TO": "to",
    "WITH": "with",
    "AS": "as",
    "BETWEEN": "between",
    "AFTER": "after following upon in_response_to",
    "PREPOSITION": """at from into before during under without against among across than
        compared versus vs over per despite using about plus in_vitro in_vivo""",
    "THAT": "that whether",
    "CONJUNCTION": "while whereas although though because since if when how",
    "WHICH": "which",
    "WHO": "who whose where we it they there those",
    "SUCH_AS": "such_as including especially particularly namely",
    "OTHER": "other",
    "PATIENTS": "patient subject child woman men adult case rat mouse",
    "ARM": "group",
    "EFFICACY": "efficacy effectiveness",
    "EFFECT": "effect influence impact",
    "ABILITY": "ability capacity",
    "RECEIVING": """receiving given exposed_to stimulated_with injected_with incubated_with overexpressing
        transfected_with infected_with challenged_with""",
    # Nouns that stand for the term beside them: "aspirin therapy", "levels of insulin", "the risk of stroke".
    "USE": """administration exposure infusion injection use supplementation dose pretreatment intake consumption
        application ingestion addition overexpression over_expression monotherapy incubation coadministration
        transfection""",
    "AMOUNT": """level activity concentration production secretion release synthesis content amount mrna protein gene
        formation growth progression severity signaling pathway transcription phosphorylation excretion
        abundance generation transcript axis cascade biosynthesis value titer""",
    "PRESENCE": "expression localization accumulation presence deposition",
    "RISK": "risk incidence occurrence development onset",
    # Words that turn a term into its opposite or into something else: "insulin deficiency", "low calcium".
    "LOSS": """knockdown knockout knocking_out knocking_down silencing deficiency
        loss depletion absence lack deletion ablation sirna shrna deficient null ko lacking
        neutralization neutralizing""",
    "LACK": """withdrawal low less impaired mutant mutation anti non antibody targeting resistance
        discontinuation cessation restriction poor insufficient inadequate defective abnormal eliminating removing""",
}

# Regular verbs, by sense. Their other forms are made from these.
VERBS = {
    "cause": "induce provoke trigger elicit evoke precipitate produce",
    "increase": """elevate enhance raise stimulate promote augment upregulate activate potentiate accelerate boost
        aggravate exacerbate worsen facilitate transactivate amplify""",
    "decrease": """reduce inhibit suppress diminish attenuate downregulate block abolish depress repress impair deplete
        inactivate antagonize abrogate blunt dampen""",
    "treat": "ameliorate alleviate relieve cure improve mitigate",
    "prevent": "prevent",
    "affect": "affect alter modify modulate regulate",
    "undo": "reverse rescue counteract",
    "enable": "mediate maintain sustain",
    # These state nothing here, but show where a subject ends.
    "": """exert restore sensitize protect preserve disrupt phosphorylate
        recruit stabilize restrain cooperate""",
}

# The other triggers: a class, a sense, and the words.
TRIGGERS = (
    ("VERB", "cause", "lead_to led_to result_in resulted_in contribute_to contributed_to give_rise_to"),
    ("VERB", "increase", "positively_regulate"),
    ("VERB", "decrease", "negatively_regulate"),
    ("VERB", "enable", "drive"),
    ("VERB", "treat", "treat"),
    ("VERB", "prevent", "protect_against protected_against protect_from protected_from"),
    ("VERB", "interact", "interact_with interacted_with bind bind_to bind_with bound_to complex_with"),
    ("VERB", "associate", "correlate_with"),
    ("VERB", "contain", "contain contained consist_of comprise"),
    ("VERBING", "cause", "causing inducing leading_to resulting_in"),
    ("VERBING", "increase", "increasing enhancing promoting activating stimulating upregulating elevating"),
    ("VERBING", "increase", "accelerating augmenting facilitating raising boosting potentiating"),
    ("VERBING", "decrease", "decreasing reducing inhibiting suppressing downregulating lowering blocking"),
    ("VERBING", "decrease", "attenuating repressing impairing diminishing"),
    ("VERBING", "affect", "affecting altering regulating modulating"),
    ("VERBED", "cause", "caused"),
    ("VERBED", "increase", "increased positively_regulated"),
    ("VERBED", "decrease", "decreased lowered negatively_regulated"),
    ("VERBED", "affect", "changed influenced"),
    ("CAUSE", "cause", "cause"),
    ("CHANGE", "increase", "increase"),
    ("CHANGE", "decrease", "decrease"),
    ("CHANGE", "affect", "change"),
    ("ACTIVATION", "increase", "stimulation activation upregulation induction"),
    ("RISE", "increase", "elevation rise enhancement potentiation"),
    ("DECLINE", "decrease", "reduction fall inhibition suppression downregulation inactivation blockade"),
    ("ACTIVATOR", "increase", "activator inducer stimulator agonist positive_regulator"),
    ("ACTIVATOR", "increase", "risk_factor"),
    ("BLOCKER", "decrease", "inhibitor antagonist blocker negative_regulator repressor"),
    ("DUE_TO", "cause", "due_to secondary_to resulting_from"),
    ("STATE", "cause", "responsible_for"),
    ("STATE", "enable", "required_for essential_for necessary_for"),
    ("STATE", "treat", "effective_in effective_for effective_against used_to_treat approved_for indicated_for"),
    ("STATE", "prevent", "protective_against used_to_prevent"),
    ("STATE", "associate", "associated_with correlated_with linked_to"),
    ("STATE", "contain", "composed_of rich_in"),
    ("STATE", "locate", "expressed_in overexpressed_in localized_in localized_to located_in found_in present_in"),
    ("STATE", "locate", "detected_in abundant_in"),
    ("TREATED_WITH", "treat", "treated_with treated_by managed_with"),
    ("SHOWED", "show", "showed exhibited displayed exhibit display"),
    ("MARKED_BY", "show", "characterized_by accompanied_by"),
    ("HIGHER", "increase", "higher greater"),
    ("LOWER", "decrease", "lower"),
    ("DIRECTED", "increase", "stimulatory"),
    ("DIRECTED", "decrease", "inhibitory suppressive"),
    ("THERAPY", "treat", "treatment therapy management treating"),
    ("THERAPY", "prevent", "prevention prophylaxis preventing"),
    ("INTERACTION", "interact", "interaction binding"),
    ("INTERACTION", "associate", "association correlation"),
    ("PART", "part", "component subunit constituent part ingredient"),
)

# A sentence with one of these says what was studied, and not what was found.
AIMS = """aim aimed objective purpose investigate investigated evaluate evaluated assess assessed examine examined
determine compare explore explored"""

# A chemical is only taken to cause a disease if some sentence has the disease and one of these.
HARM_CUES = """induced induce inducing induction cause caused causing produced provoked evoked elicited adverse side
toxicity toxic overdose intoxication complication reaction developed develop developing development occurred occur
occurrence experienced associated association related due secondary following after during risk incidence resulted
exposure exposed taking receiving received"""


def _past(verb: str) -> str:
    if verb.endswith("y"):
        return verb.removesuffix("y") + "ied"
    return verb.removesuffix("e") + "ed"


def entries() -> Iterator[tuple[list[str], str, str]]:
    """The words of each entry, its class, and its sense or ""."""
    for word_class, words in STRUCTURE.items():
        yield from ((phrase.split("_"), word_class, "") for phrase in words.split())
    triggers = list(TRIGGERS)
    for sense, verbs in VERBS.items():
        triggers.append(("VERBED", sense, " ".join(map(_past, verbs.split()))))
        triggers.append(("VERB", sense, verbs))
    for word_class, sense, words in triggers:
        for phrase in words.split():
            yield phrase.split("_"), word_class, sense
            if phrase.startswith(("upreg", "downreg")):  # also written with a hyphen
                yield phrase.replace("reg", "_reg", 1).split("_"), word_class, sense
