"""Free text as its length, its main topics and a score of its words against the target."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.utils.extmath import randomized_svd

from ..columns import Matrix
from ..target import target_columns
from .encoder import Encoder

BUCKETS = 2**18
"""Words are hashed, so that the stored model holds none of them. Few collide in this many buckets."""
VOCABULARY = 10_000
"""Only the commonest words are used, which keeps the stored model small."""
TOPICS = 12
"""Few enough not to crowd out the table's other columns."""
TOPIC_ROWS = 5_000
"""The main topics show in a sample of this size."""
WORD = r"[\u3040-\u30ff\u3400-\u9fff]|\w+"
"""Chinese and Japanese have no spaces, so each of their characters counts as a word."""


class Words(Encoder):
    """Scikit-learn's TF-IDF, SVD and ridge. Not a Pipeline, which could not cross-fit the ridge score."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, column: pd.Series, y: Any) -> Self:
        counts = _counts(column)
        texts_with = np.bincount(counts.indices, minlength=BUCKETS)
        commonest = np.argsort(-texts_with, kind="stable")[:VOCABULARY]
        self.words_ = np.sort(commonest[: max(1, (texts_with > 1).sum())])
        self.tfidf_ = TfidfTransformer(sublinear_tf=True).fit(counts[:, self.words_])
        weights, (y, names) = self._weights(counts), target_columns(y)
        sample = weights[:: len(column) // TOPIC_ROWS + 1]
        topics = randomized_svd(sample, min(TOPICS, *sample.shape), n_iter=2, random_state=self.random_state)[
            2
        ]
        self.topics_, self.scorer_ = topics.T.astype(np.float32), _scorer(weights, y)
        self.suffixes_ = [
            " (length)",
            *(f" (topic {n + 1})" for n in range(len(topics))),
            *(f" (words for {name})" for name in names),
        ]
        return self

    def transform(self, column: pd.Series) -> Matrix:
        weights = self._weights(_counts(column))
        return self._beside(column, weights, self.scorer_.predict(weights))

    def cross_transform(self, column: pd.Series, y: Any, cv: Any) -> Matrix:
        weights, y = self._weights(_counts(column)), target_columns(y)[0]
        scores = np.zeros_like(y)
        for fit, held in cv.split(column):
            scores[held] = _scorer(weights[fit], y[fit]).predict(weights[held]).reshape(len(held), -1)
        return self._beside(column, weights, scores)

    def _weights(self, counts: Any) -> Any:
        return self.tfidf_.transform(counts[:, self.words_])

    def _beside(self, column: pd.Series, weights: Any, scores: Matrix) -> Matrix:
        length = np.log1p(column.astype("str").fillna("").str.len().to_numpy(np.float64))
        return np.column_stack([length, weights @ self.topics_, scores])


def _counts(column: pd.Series) -> Any:
    codes, texts = pd.factorize(column.astype("str").fillna(""))
    hasher = HashingVectorizer(n_features=BUCKETS, token_pattern=WORD, alternate_sign=False, norm=None)
    return hasher.transform(texts.tolist())[codes]


def _scorer(weights: Any, y: Matrix) -> Ridge:
    return Ridge(alpha=3.0, solver="lsqr", tol=1e-3).fit(weights, y)
