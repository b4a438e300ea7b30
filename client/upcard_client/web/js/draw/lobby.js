// The panel of tables: who sits where in the party, the server's other tables, and new ones.

import { h } from "../dom.js";
import { isStillIn } from "../race.js";
import { pluralize, seatCount } from "../words.js";
import { action, button, row } from "./controls.js";
import { withNames } from "./names.js";

/** @import { Child } from "../dom.js" */
/** @import { Part } from "../player.js" */
/** @import { PartyTable } from "../protocol.js" */

/** @type {Part} */
export function lobbyOf(app, table) {
  const { session } = app;
  const { view } = table;
  const { tables = [], presets = {}, may_open } = session.lobby ?? {};
  const copies = session.party?.tables ?? [];
  const mayLeave = !isStillIn(table.race, session.name);
  /** @type {(verb: string, what: string, go: () => void) => Child} */
  const going = (verb, what, go) => mayLeave && action(verb, what, () => app.leaveSeat(go));
  /** @type {(name: string, verb: string | false) => Child[]} */
  const buttonsFor = (name, verb) =>
    name === view.name
      ? [h("small", {}, "You are here")]
      : [
          verb && going(verb, name, () => session.join({ table: name })),
          going("Watch", name, () => session.join({ table: name, watch: true })),
        ];

  const copy = (/** @type {PartyTable} */ { name, players = [], robots, race }) => {
    const free = seatCount(view.rules) - players.length;
    const company = [...players, robots && pluralize(robots, "bot")].filter(Boolean).join(", ");
    const room = race ? "In the tournament" : free ? `${pluralize(free, "seat")} free` : "Full";
    const about = withNames(company ? `${room}, with ${company}` : room, players);
    return row(name, about, ...buttonsFor(name, !race && (free ? "Join" : "Queue")));
  };
  const others = tables
    .filter(({ name }) => !copies.some((each) => each.name === name))
    .map(({ name, players, rules, summary }) => {
      const about = `${players} of ${seatCount(rules)} seats taken; ${summary}`;
      return row(name, about, ...buttonsFor(name, "Join"));
    });
  const fresh = Object.entries(presets).map(([preset, about]) => {
    const open = () => session.openTable(preset);
    return row(preset, about, going("Open", preset, open));
  });
  const follow = () => app.leaveSeat(() => session.join({ watch: true, follow: true }));
  return [
    !session.seat && copies.length > 1 && button("Follow the play from table to table", follow),
    h("ul.rows", {}, copies.map(copy), others),
    may_open && mayLeave && h("h3", {}, "Open a table with other rules"),
    may_open && mayLeave && h("ul.rows", {}, fresh),
  ];
}
