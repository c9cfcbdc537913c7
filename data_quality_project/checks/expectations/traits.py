"""What each class of Great Expectations looks at. Importing this takes seconds, as `library` does."""

from functools import cache

import great_expectations.expectations as gxe
from great_expectations.expectations import registry
from great_expectations.expectations.expectation import (
    ColumnMapExpectation,
    ColumnPairMapExpectation,
    MulticolumnMapExpectation,
)

from .rule import Trait

_ROW_COUNTS = (gxe.ExpectTableRowCountToBeBetween, gxe.ExpectTableRowCountToEqual)
_ON_TYPE = (
    gxe.ExpectColumnTypeToBe,
    gxe.ExpectColumnValuesToBeDateutilParseable,
    gxe.ExpectColumnValuesToBeInTypeList,
    gxe.ExpectColumnValuesToBeOfType,
)
_ON_TEXT = (
    gxe.ExpectColumnValueLengthsToBeBetween,
    gxe.ExpectColumnValueLengthsToEqual,
    gxe.ExpectColumnValuesToBeJsonParseable,
    gxe.ExpectColumnValuesToMatchJsonSchema,
    gxe.ExpectColumnValuesToMatchRegex,
    gxe.ExpectColumnValuesToMatchRegexList,
    gxe.ExpectColumnValuesToMatchStrftimeFormat,
    gxe.ExpectColumnValuesToNotMatchRegex,
    gxe.ExpectColumnValuesToNotMatchRegexList,
)
_NULL_OR_NOT = (gxe.ExpectColumnValuesToBeNull, gxe.ExpectColumnValuesToNotBeNull)

_CLASSES: dict[Trait, tuple[type, ...]] = {
    Trait.NEEDS_DATABASE: (
        gxe.ExpectColumnValuesToMatchLikePattern,
        gxe.ExpectColumnValuesToMatchLikePatternList,
        gxe.ExpectColumnValuesToNotMatchLikePattern,
        gxe.ExpectColumnValuesToNotMatchLikePatternList,
        gxe.ExpectQueryResultsToMatchComparison,
        gxe.ExpectTableRowCountToEqualOtherTable,
        gxe.UnexpectedRowsExpectation,
    ),
    Trait.ON_ROW_COUNT: _ROW_COUNTS,
    Trait.ON_HEADER: (
        gxe.ExpectColumnToExist,
        gxe.ExpectTableColumnCountToBeBetween,
        gxe.ExpectTableColumnCountToEqual,
        gxe.ExpectTableColumnsToMatchOrderedList,
        gxe.ExpectTableColumnsToMatchSet,
    ),
    Trait.ON_TYPE: _ON_TYPE,
    Trait.ON_TEXT: _ON_TEXT,
    Trait.ON_NUMBERS: (
        gxe.ExpectColumnMeanToBeBetween,
        gxe.ExpectColumnMedianToBeBetween,
        gxe.ExpectColumnQuantileValuesToBeBetween,
        gxe.ExpectColumnStdevToBeBetween,
        gxe.ExpectColumnSumToBeBetween,
        gxe.ExpectColumnValuesToNotBeOutliers,
        gxe.ExpectColumnValueZScoresToBeLessThan,
        gxe.ExpectMulticolumnSumToEqual,
    ),
    Trait.ON_MISSING: (*_NULL_OR_NOT, gxe.ExpectColumnProportionOfNonNullValuesToBeBetween),
    Trait.BOUNDS_ARE_VALUES: (
        gxe.ExpectColumnMaxToBeBetween,
        gxe.ExpectColumnMinToBeBetween,
        gxe.ExpectColumnValuesToBeBetween,
    ),
    Trait.DEPENDS_ON_SIZE: (
        *_ROW_COUNTS,
        gxe.ExpectColumnDistinctValuesToContainSet,
        gxe.ExpectColumnDistinctValuesToEqualSet,
        gxe.ExpectColumnProportionOfUniqueValuesToBeBetween,
        gxe.ExpectColumnSumToBeBetween,
        gxe.ExpectColumnUniqueValueCountToBeBetween,
    ),
    Trait.JUDGES_ONE_ROW: (
        ColumnMapExpectation,
        ColumnPairMapExpectation,
        MulticolumnMapExpectation,
        gxe.ExpectColumnDistinctValuesToBeInSet,
        gxe.ExpectColumnTypeToBe,
    ),
    # Listed one by one, since a column map may also compare rows, as uniqueness and z-scores do.
    Trait.ROW_BY_ROW: (
        *_NULL_OR_NOT,
        *_ON_TEXT,
        *_ON_TYPE,
        ColumnPairMapExpectation,
        gxe.ExpectColumnValuesToBeBetween,
        gxe.ExpectColumnValuesToBeInSet,
        gxe.ExpectColumnValuesToNotBeInSet,
        gxe.ExpectMulticolumnSumToEqual,
        gxe.ExpectMulticolumnValuesToBeEqual,
        gxe.ExpectSelectColumnValuesToBeUniqueWithinRecord,
    ),
}


@cache
def traits_of(type_: str) -> frozenset[Trait]:
    expectation = registry.get_expectation_impl(type_)
    return frozenset(trait for trait, classes in _CLASSES.items() if issubclass(expectation, classes))
