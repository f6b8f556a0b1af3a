"""All that is learned from words and counts. The networks take its scores as features."""

from dataclasses import dataclass

from analytics.arrays import Array, Matrix
from analytics.methods.record.headings import HeadingFeatures
from analytics.methods.record.inputs import ArticleScores
from analytics.methods.record.second_look import WordScores
from analytics.methods.record.style import Style, StyleIndex
from analytics.methods.record.usage import KindWords, Usage
from analytics.methods.record.words import Ridge, WordIndex


@dataclass
class LinearModels:
    """Their methods take `vectors`, which `word_index` has made of the articles' words."""

    word_index: WordIndex
    style_index: StyleIndex
    qualifiers: Ridge
    qualifiers_by_kind: KindWords
    types: Ridge  # on the words and the style
    usage: Usage

    def article_scores(self, vectors: Matrix, style: Style, practice: Array) -> ArticleScores:
        types = self.types.scores(self.style_index.extended(vectors, style))
        return ArticleScores(self.qualifiers.scores(vectors), types, practice)

    def word_scores(
        self, features: HeadingFeatures, vectors: Matrix, sentence_words: Matrix, scores: ArticleScores
    ) -> WordScores:
        by_sentence = self.word_index.vectors(sentence_words) @ self.qualifiers.weights
        return WordScores(
            article=scores.qualifiers[features.article],
            sentences=features.sentences @ by_sentence,
            kind=self.qualifiers_by_kind.scores(vectors, scores.qualifiers, features),
        )
