// The shared screen. It watches, takes no seat, and needs no touch once it is open.

import { keepAwake } from "./awake.js";
import { byId, render } from "./dom.js";
import { sceneOf, tvPage } from "./draw/tv-page.js";
import { fitText } from "./fit.js";
import { Moments } from "./moments.js";
import { News } from "./news.js";
import { Saved } from "./saved.js";
import { Session } from "./session.js";

/**
 * All that the TV draws from.
 * @typedef {object} TvState
 * @property {Session} session
 * @property {Moments} moments
 * @property {News} news
 * @property {string} address where guests go
 * @property {number} pageTurns how many times the lists have turned a page since this scene began
 * @property {(password?: string) => void} enter
 */

const TICK_MS = 500;
const PAGE_MS = 6000;
const PARTY_MS = 1000;
const ADDRESS_MS = 5000;
const SLIDE = { duration: 450, easing: "ease-out" };

const table = new URLSearchParams(location.search).get("table") ?? undefined;
const session = new Session(new Saved("tv"), { isTv: true });
const moments = new Moments();
const news = new News();
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let address = "";
let current = { scene: sceneOf(session, moments), since: 0 };

/** @param {string} [password] */
function enter(password) {
  session.enter({ name: "TV", place: { table, watch: true, follow: !table }, password });
}

function draw() {
  keepAwake(true);
  const [scene, now] = [sceneOf(session, moments), performance.now()];
  if (scene !== current.scene) current = { scene, since: now };
  const pageTurns = Math.floor((now - current.since) / PAGE_MS);
  render(byId("app"), tvPage(scene, { session, moments, news, address, pageTurns, enter }));
  fitText(".name, .headline > *, .board > :is(h1, p), .news p");
  if (!reducedMotion.matches) slideRows();
}

/** Each row's line in its list when it was last drawn. @type {WeakMap<Element, number>} */
const lines = new WeakMap();

/** A row that has changed places travels there, so that the eye can follow it. */
function slideRows() {
  for (const list of document.querySelectorAll(".ranks")) {
    [...list.children].forEach((row, line) => {
      const moved = (lines.get(row) ?? line) - line;
      if (moved) row.animate({ translate: [`0 ${moved * 100}%`, "0 0"] }, SLIDE);
      lines.set(row, line);
    });
  }
}

/** The host may pick another address for the code at any time. */
async function fetchAddress() {
  try {
    address = (await (await fetch("invitation.json")).json()).url;
  } catch {
    // The server is away, and the last address stays on show.
  }
}

session.onchange = (events) => {
  if (session.table) moments.watch(session.table, events);
  // Rejoining clears the goodbye before the next party arrives. This copy bridges that gap.
  if (session.party && session.goodbye?.ending) session.party.ending = session.goodbye.ending;
  news.update([...session.notices, ...(session.party?.news ?? [])]);
  // At instant pace, states come far faster than a TV can draw them.
  if (!moments.isTooFast) draw();
};
window.addEventListener("resize", draw);
setInterval(draw, TICK_MS);
setInterval(fetchAddress, ADDRESS_MS);
// Only a follower is sent the party unasked.
if (table) setInterval(() => session.online && session.send({ type: "get_party" }), PARTY_MS);
fetchAddress().then(draw);
enter();
