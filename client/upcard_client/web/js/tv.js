// The shared screen. It watches, takes no seat, and needs no touch once it is open.

import { keepAwake } from "./awake.js";
import { byId, render } from "./dom.js";
import { tvPage } from "./draw/tv-page.js";
import { Moments } from "./moments.js";
import { Saved } from "./saved.js";
import { Session } from "./session.js";

const TICK_MS = 500;
const LOOK_AROUND_MS = 5000;

const chosenTable = new URLSearchParams(location.search).get("table") ?? undefined;
const session = new Session(new Saved("tv"), { isTv: true });
const moments = new Moments();
let address = "";

/** @param {string} [password] */
function enter(password) {
  session.enter({ name: "TV", place: { table: chosenTable, watch: true }, password });
}

function draw() {
  keepAwake(true);
  render(byId("app"), tvPage({ session, moment: moments.current, address, enter }));
}

/** The host may pick another address for the code at any time. */
async function fetchAddress() {
  try {
    address = (await (await fetch("invitation.json")).json()).url;
  } catch {
    // The server is away, and the last address stays on show.
  }
}

/** Nobody can touch the TV, so it leaves a table without people for one that has some. */
function followThePeople() {
  const { online, table, lobby } = session;
  session.lobby = null;
  if (chosenTable || !online || table?.view.seats.some((seat) => !seat.robot)) return;
  const busy = lobby?.tables.find(({ players }) => players > 0);
  if (busy) session.join({ table: busy.name, watch: true });
  else session.send({ type: "list_tables" });
}

session.onchange = (events) => {
  if (session.table) moments.watch(session.table, events);
  if (session.lobby?.tables.some(({ players }) => players > 0)) followThePeople();
  draw();
};
setInterval(draw, TICK_MS);
setInterval(() => {
  fetchAddress();
  followThePeople();
}, LOOK_AROUND_MS);
fetchAddress().then(draw);
enter();
