from rest_framework.request import Request
from rest_framework.response import Response

from duels.players import limits
from duels.web.schema import describe, describe_file
from duels.web.serving import Download
from duels.web.views import Endpoint
from ledger import signing
from ledger.receipts import Receipt
from tournaments import selectors
from tournaments.proof import writing


class TournamentReceipt(Endpoint):
    @describe("tournaments_receipt", "Its ledger's last hash, signed", Receipt)
    def get(self, request: Request, id: str) -> Response:
        return Response(signing.receipt(selectors.row(id).id))


class Proof(Endpoint):
    @describe_file("tournaments_proof", "Its ledger and its duels', for `duelctl tournament verify`")
    def get(self, request: Request, id: str) -> Download:
        chunks = writing.chunks(id)
        limits.spend(limits.PROOFS, self.viewer or request.META["REMOTE_ADDR"])
        return Download(chunks, "application/jsonl", filename=writing.filename(id))
