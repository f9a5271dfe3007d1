"""What the course says around its chapters and exercises, in each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """The English words. A name in braces is filled in where the sentence is used."""

    language: str = "English"
    language_flag: str = ""
    headings: tuple[str, ...] = (
        "Before you start",
        "Steps",
        "Checkpoint",
        "How it works",
        "Predict",
        "Exercises",
    )
    exercise: str = "Exercise"
    hint: str = "Hint"
    contents: str = "Contents"
    reference: str = "Reference"

    welcome: str = "Your work is kept in {folder}. Em português: gbakit learn --lang pt"
    read: str = "Read: {path}"
    edit: str = "Edit: {path}"
    see: str = "Play: gbakit play {path}"
    menu: str = (
        "Save to check again, or type a letter and Enter:\n"
        "h hint, n next, l list, t task, d difference from the solution, r reset, q quit"
    )
    passed: str = "pass"
    failed: str = "FAIL"
    does_not_build: str = "the program does not build"
    with_constants: str = "with {constants}"
    undefined: str = "the check changes the constant {name}, but no .equ in this folder defines it"
    actual: str = "actual"
    frame: str = "frame"
    screen: str = "screen"
    more_findings: str = "Other findings: {count}. Mend this one first; `gbakit test` shows all."
    not_yet: str = "Not yet."
    solved: str = "Solved! {done} of {total} done."
    all_solved: str = "That was the last one: you have finished the course."
    tally: str = "{done} of {total} done."
    last_hint: str = "That was the last hint. `gbakit learn diff` shows the solution."
    yours: str = "yours"
    solution: str = "solution"
    no_difference: str = "Your files are the same as the solution."
    ask_reset: str = "Start {name} again? A copy of your work will be kept. [y/N] "
    yes: tuple[str, ...] = ("y", "yes")
    was_reset: str = "Reset. Your earlier work is in {folder}"
    not_reset: str = "Nothing was changed."


_PORTUGUESE = Words(
    language="Português",
    language_flag=" --lang pt",
    headings=(
        "Antes de começar",
        "Passo a passo",
        "Ponto de checagem",
        "Como funciona",
        "Faça uma previsão",
        "Exercícios",
    ),
    exercise="Exercício",
    hint="Dica",
    contents="Sumário",
    reference="Referência",
    welcome="O seu trabalho fica em {folder}. In English: gbakit learn --lang en",
    read="Leia:  {path}",
    edit="Edite: {path}",
    see="Jogue: gbakit play {path}",
    menu=(
        "Salve para conferir de novo, ou digite uma letra e Enter:\n"
        "h dica, n próximo, l lista, t enunciado, d diferença para a solução, r recomeçar, q sair"
    ),
    passed="certo",
    failed="FALHA",
    does_not_build="o programa não monta",
    with_constants="com {constants}",
    undefined="a verificação altera a constante {name}, mas nenhum .equ desta pasta a define",
    actual="obtido",
    frame="quadro",
    screen="tela",
    more_findings="Outros diagnósticos: {count}. Comece por este; `gbakit test` mostra todos.",
    not_yet="Ainda não.",
    solved="Resolvido! {done} de {total} concluídos.",
    all_solved="Esse era o último: você terminou o curso.",
    tally="{done} de {total} concluídos.",
    last_hint="Essa foi a última dica. `gbakit learn diff` mostra a solução.",
    yours="seu",
    solution="solução",
    no_difference="Os seus arquivos são iguais aos da solução.",
    ask_reset="Recomeçar {name}? Uma cópia do seu trabalho fica guardada. [s/N] ",
    yes=("s", "sim", "y", "yes"),
    was_reset="Pronto. O que você tinha feito está em {folder}",
    not_reset="Nada foi alterado.",
)


def words_in(language: str) -> Words:
    return {"en": Words(), "pt": _PORTUGUESE}[language]
