"""Suggestions for a text or a file. Nothing is stored."""

from collections.abc import Mapping
from itertools import islice
from typing import Literal

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel, Field

from kb import MOST, read_upload, typed_article
from kb.web.routes.common import MAX_TEXT, Kb, Name, csv_download
from kb.web.suggesting import Asked, Suggesting

MAX_RECORDS = 50  # of a dropped file: what can be answered while someone waits

router = APIRouter()


class Text(BaseModel):
    title: str = Field("", max_length=5_000)
    abstract: str = Field("", max_length=MAX_TEXT)
    method: Literal["best", "distributional", "extended", "discourse"] = "best"
    limit: int = Field(25, ge=1, le=MOST)


class SuggestedRecord(BaseModel):
    id: Name
    title: str = Field(max_length=MAX_TEXT)
    headings: list[Name]
    headingIds: list[Name]
    supplements: list[Name]
    publicationTypes: list[Name]


@router.post("/suggest")
def suggest(suggester: Suggesting, text: Text) -> Mapping[str, object]:
    """Headings with their evidence, sentence roles and related articles. Nothing is stored."""
    article = typed_article(text.title, text.abstract)
    [answer] = suggester.pages(Asked(text.method, text.limit), [article])
    return answer


@router.post("/suggest-file")
def suggest_file(kb: Kb, file: UploadFile) -> Mapping[str, object]:
    """The same for the first 50 records of a file in any format that `load` reads."""
    records = read_upload(file.filename or "the file", file.file)
    articles = list(islice(records, MAX_RECORDS + 1))
    return {"articles": kb.suggest(articles[:MAX_RECORDS]), "more": len(articles) > MAX_RECORDS}


@router.post("/suggestions.csv", response_class=Response)
def suggestions_download(records: list[SuggestedRecord]) -> Response:
    """Records that the page shows, as a table that a spreadsheet opens as text."""
    return csv_download((record.model_dump() for record in records), "suggestions.csv")
