from datetime import datetime

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from duels import selectors
from duels.web.schema import describe
from duels.web.views import Endpoint
from ledger import models, signing
from ledger.receipts import Receipt


class Restore(Struct):
    """All that happened between these two times was lost, so a receipt from then may no longer hold."""

    backup_taken_at: datetime
    restored_at: datetime


class Site(Struct):
    """The keys are Ed25519's, as PEM. The lists are newest first."""

    public_key: str
    former_keys: list[str]
    restores: list[Restore]


class ThisSite(Endpoint):
    @describe("site_read", "The key that signs receipts, and any restores from a backup", Site)
    def get(self, request: Request) -> Response:
        restores = models.Restore.objects.order_by("-id").values_list(*Restore.__struct_fields__)
        former = [key.public for key in signing.former_keys()]
        return Response(Site(signing.key().public, former, [Restore(*row) for row in restores]))


class DuelReceipt(Endpoint):
    @describe("duels_receipt", "Its ledger's last hash, signed. Until it is over, the first", Receipt)
    def get(self, request: Request, id: str) -> Response:
        return Response(signing.receipt(selectors.visible(id, self.viewer).id))
