"""Sentences that state one cell of a sheet."""

from dataclasses import dataclass, replace
from random import Random

from judge_training.generated.language import Language
from judge_training.generated.sheet import Field, Sheet, Value
from judge_training.generated.spelling import spell
from judge_training.generated.template import capitalise, fill, side


@dataclass(frozen=True)
class Wording:
    """One way to state a cell, which stays the same whatever row and value it is given.

    `form` is plain, hedged, question (a question and its short answer), fields, or follow (a sentence whose
    subject is that of the one before).
    """

    sheet: Sheet
    language: Language
    seed: float
    form: str = "plain"

    def state(self, row: str, field: Field, value: Value) -> str:
        text = self.clause(row, field, value)
        if self.form == "fields":
            return text
        if self.form == "hedged":
            text = self.language.say(Random(self.seed), "hedged", x=text)
        return capitalise(text + self.language["stop"])

    def clause(self, row: str, field: Field, value: Value) -> str:
        rng, sheet, language = Random(self.seed), self.sheet, self.language
        label, subject = sheet.label(rng, language, field), sheet.subject(rng, language, row)
        text = fill(
            rng,
            rng.choice(self._templates(rng, field)),
            e=subject,
            n=row,
            a=label,
            h=language.heading(label),
            k=language["domains"][sheet.domain]["heading"],
            o=sheet.owner,
            v=spell(rng, language, sheet, field, value),
        )
        return side(text, value is False)

    def named(self) -> "Wording":
        """The same wording, in a form that can be part of a longer sentence."""
        return replace(self, form="plain")

    def _templates(self, rng: Random, field: Field) -> list[str]:
        phrases: dict[str, list[str]] = self.language["phrases"]
        own = self.sheet.entry(self.language, field)[1:]
        questions = [text for text in own if "?" in text or "？" in text or "؟" in text]
        statements = [text for text in own if text not in questions]
        general = "series" if self.sheet.is_series else "amount" if field.kind == "number" else "fact"
        specific = field.kind in ("flag", "hours") or rng.random() < 0.7
        match self.form:
            case "fields":
                return phrases["fields"]
            case "question" if questions and specific:
                return questions
            case "question" if field.kind == "flag":
                return phrases["ask_flag"]
            case "question":
                return phrases[f"ask_{general}"]
            case "follow" if not self.sheet.is_series:
                pronoun = self.language["domains"][self.sheet.domain].get("pronoun")
                opening = [text for text in statements if text.startswith("{e} ")]
                if pronoun and opening and specific:
                    return [text.replace("{e}", pronoun) for text in opening]
                if field.kind not in ("flag", "hours"):
                    return phrases["follow"]
        return statements if statements and specific else phrases[general]
