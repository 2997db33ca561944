"""The query parameters that choose one part of a long list."""

import math
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

ROWS_PER_PAGE = 50
_MOST_ROWS = 500
_LARGEST_POSITION = 10**9


@dataclass
class _Window:
    """The `limit` and `offset` that the API's lists take."""

    limit: Annotated[int, Query(ge=1, le=_MOST_ROWS)] = ROWS_PER_PAGE
    offset: Annotated[int, Query(ge=0, le=_LARGEST_POSITION)] = 0

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)

    def about(self, total: int) -> dict[str, int]:
        """Return the paging fields of an answer whose whole list has `total` rows."""
        return {"total": total, "offset": self.offset, "limit": self.limit}


@dataclass
class _Pager:
    """The `page` number that the app's lists take."""

    request: Request
    page: Annotated[int, Query(ge=1, le=_LARGEST_POSITION)] = 1

    @property
    def offset(self) -> int:
        return (self.page - 1) * ROWS_PER_PAGE

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + ROWS_PER_PAGE)

    def links(self, total: int) -> dict[str, object]:
        """Return what the templates' `pager` macro needs for a list of `total` rows."""

        def link(page: int) -> str:
            return f"?{self.request.url.include_query_params(page=page).query}"

        pages = max(math.ceil(total / ROWS_PER_PAGE), 1)
        return {
            "page": self.page,
            "pages": pages,
            "previous": self.page > 1 and link(min(self.page - 1, pages)),
            "next": self.page < pages and link(self.page + 1),
        }


Window = Annotated[_Window, Depends()]
Pager = Annotated[_Pager, Depends()]
