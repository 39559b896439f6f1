"""The words of a question that any text in its language is likely to hold."""

_ENGLISH = """
    about after all also and any are been before being but can could did does doing for from get
    had has have her here him his how into its many may might more most much must need not our
    out over please shall she should some such tell than that the their them then there these
    they this those under was were what when where which while who whom whose why will with
    would you your
"""
_OTHERS = {
    "German": """
        aber alle als am an auch auf aus bei bitte darf das dass dem den der des die diese dieser
        dieses ein eine einem einen einer eines es für gibt haben hat ich ihr ihre im ist kann
        können man mein meine mit muss nach nicht oder sich sie sind soll über um und unser unsere
        viel viele vom von vor wann warum was welche welcher welches wenn wer werden wie wir wird
        wo zu zum zur
    """,
    "French": """
        au aux avec ce ces cette combien comment dans de des doit du elle en est et faut il je la
        le les leur mes mon ne nos notre nous ou où par pas peut peux pour pourquoi puis qu quand
        que quel quelle quelles quels qui quoi sa ses son sont sur un une vos votre vous
    """,
    "Spanish": """
        al como cómo con cuál cuáles cuándo cuánto cuántos de debe del dónde el en es esta está
        este hay la las los mi nuestro para pero por puede puedo que qué quién se sobre son su sus
        tiene un una
    """,
    "Italian": """
        al alla che chi come con cosa dei del della delle deve di dove gli il la le nel nella non
        per perché posso può qual quale quali quando quanti quanto questa questo si sono sul sulla
        un una uno è
    """,
    "Portuguese": """
        ao com como da das de deve do dos em essa esse esta este há mais não nas nos onde os para
        pode por posso quais qual quando quanto quantos que quem são sobre tem um uma é
    """,
    "Dutch": """
        aan als bij dat de deze die dit een en er hebben heeft het hoe hoeveel ik kan mag met mijn
        moet naar niet onze op over van voor waar waarom wanneer wat welk welke wie wordt zijn
    """,
    "Swedish": """
        att av den det en ett får för har hur inte jag kan med många måste när och om på ska som
        till vad var varför vem vilka vilken vilket är
    """,
    "Polish": """
        aby co czy dla dlaczego gdzie ile jak jaka jaki jakie jest kiedy kto która które który mogę
        może można na nie od oraz po przez się są w z za
    """,
    "Russian": """
        без был быть в где для до его если есть за и из или к как какая какие каков какой когда кто
        ли мне может можно на не нужно о от по почему при с сколько у что это я
    """,
}
_IN_ENGLISH = frozenset(_ENGLISH.split())
_IN_OTHERS = [frozenset(words.split()) for words in _OTHERS.values()]


def common_words(words: set[str]) -> frozenset[str]:
    """Give those of the language that has most of these words.

    One word does not show another language than English: "die" and "son" are English too.
    """
    other = max(_IN_OTHERS, key=lambda common: len(common & words))
    return other if len(other & words) > max(1, len(_IN_ENGLISH & words)) else _IN_ENGLISH
