// Dealing again from the revealed seed, as "The deal" in the rules lays down. The one game rule in the browser.

import { hmac, sha256 } from "./sha256.js";

const [SHOE_SIZE, LANES] = [312, 7];
const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export function shoe(seed, clientSeed, hand) {
  const numbers = Array.from({ length: SHOE_SIZE }, (_, index) => index);
  for (let i = 0; i < SHOE_SIZE; i++) {
    const n = BigInt(`0x${hex(hmac(seed, new TextEncoder().encode(`${clientSeed}:${hand}:${i}`)))}`);
    const j = i + Number(n % BigInt(SHOE_SIZE - i));
    [numbers[i], numbers[j]] = [numbers[j], numbers[i]];
  }
  return numbers.map((c) => "A23456789TJQK"[c % 13] + "SHDC"[Math.floor((c % 52) / 13)]);
}

// The ledger says which lane each card came from. Its cards must also be the ones that the games show.
export function checkDeal(duel, events, games) {
  const seed = Uint8Array.from(duel.server_seed.match(/../g), (pair) => parseInt(pair, 16));
  if (hex(sha256(seed)) !== duel.commitment) return { fault: "seed" };
  const dealt = events.filter((event) => event.type === "card_dealt").map((event) => event.data);
  const [shoes, drawn] = [{}, {}];
  for (const { player, hand, lane, card } of dealt) {
    const key = [player, hand, lane];
    drawn[key] = (drawn[key] ?? -1) + 1;
    shoes[hand] ??= shoe(seed, duel.client_seed, hand);
    if (shoes[hand][LANES * drawn[key] + lane] !== card) return { fault: "cards" };
  }
  const cardsOf = (hand, index) => [hand.dealer, ...hand.plays].flatMap((play) => play.cards.map((card) => `${index + 1} ${card}`));
  const shown = games.flatMap((game) => game.hands.flatMap(cardsOf));
  const isSame = String(shown.sort()) === String(dealt.map(({ hand, card }) => `${hand} ${card}`).sort());
  return isSame ? { cards: dealt.length } : { fault: "cards" };
}
