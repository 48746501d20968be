from typing import Any

from django.db.models.lookups import In


class InFrozenSet(In):
    """`in` for integers, which sends a frozenset as one array.

    Every query of a corrected network's claims names all that are withdrawn, and a hub's page
    has thousands of concepts. As parameters of their own, 5,000 take 11 ms to prepare.
    """

    def get_prep_lookup(self) -> Any:
        return self.rhs if isinstance(self.rhs, frozenset) else super().get_prep_lookup()

    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        if isinstance(self.rhs, frozenset) and self.rhs:
            return "(SELECT unnest(%s::integer[]))", [f"{{{','.join(map(str, self.rhs))}}}"]
        return super().process_rhs(compiler, connection)
