"""Words that name no subject, such as "the" and "easy", in some common languages."""

from collections.abc import Callable

_BY_LANGUAGE = [
    """about after all also an and any are as at based be been before best better between both but by can could
    designed did do does each easy easily etc even every fast few for free from get great had has have he her here his
    how if in including into is it its just lightweight like made make makes many may me modern more most much my new
    no non not of off on one only or other our out over own per perfect powerful provides she should simple small so
    some such than that the their them then there these they this those through to too two under up us use used uses
    using various very via was we well were what when where which while who why will with within without would you
    your""",
    """aber alle als also am an auch auf aus bei bis da dann das dass dem den der des die diese dieser durch ein eine
    einem einen einer eines er es etwas für hat ich ihr ihre im in ist kann man mehr mit nach nicht noch nur oder ohne
    sehr sich sie sind so über um und unter vom von vor was wenn werden wie wir wird zu zum zur""",
    """au aussi autre aux avec ce ces cette comme dans de des du elle en entre est et être il ils la le les leur mais
    ne nous ou où par pas peu peut plus pour qu que qui sa sans se ses si son sont sous sur tous tout très un une vos
    votre vous""",
    """al como con de del el en entre es esta este hasta la las lo los más muy no para pero por que se sin sobre son su
    sus tu un una uno""",
    """ai al alla alle che come con da dal dalla degli dei del della delle di ed gli il in la le lo ma nel nella non per
    più senza si sono su sul tra un una uno""",
    """ao aos as até com como da das de do dos em entre mais muito na não nas no nos os ou para pela pelo por que se sem
    seu sobre sua um uma""",
    """aan als bij dat de deze die dit door een en het in is je maar met naar niet of om ook op over te tot uit van voor
    wordt zijn zonder""",
    "без бы во все для до его если же за из или их как на не но об от по под при со так то что это",
]
_LEAST_SHARE = 0.3  # of the uses of the commonest language's words, for a second language to count


def empty_words(uses: Callable[[str], float]) -> frozenset[str]:
    """Those of the languages in which some texts are written, since a German "die" is an English tool."""
    languages = [frozenset(words.split()) for words in _BY_LANGUAGE]
    found, least = frozenset[str](), 0.0
    while languages:
        totals = [sum(map(uses, words - found)) for words in languages]
        if (most := max(totals)) <= least:
            break
        found |= languages.pop(totals.index(most))
        least = least or _LEAST_SHARE * most
    return found
