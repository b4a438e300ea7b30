// Teaches the first hands from the server's lessons: a line at a time, each once.

/** @import { Saved } from "./saved.js" */
/** @import { Session } from "./session.js" */

/**
 * The first lesson that fits the moment and has not been read.
 * @param {Session} session
 * @param {Saved} saved
 */
export function tipFor({ table, seat, question, lessons }, saved) {
  if (!table || !seat || !saved.get("tips") || table.view.phase === "podium") return null;
  const hand = seat.hands?.[question?.hand ?? 0];
  const topics = ["goal"];
  if (table.view.phase === "playing" && hand) {
    topics.push("cards");
    if (hand.soft && question) topics.push("soft");
    // A yes or no is taught by its kind, and a move by its options.
    if (question) topics.push(question.kind, ...(question.options ?? []));
  } else if (hand) {
    topics.push("dealer");
  }
  const learnt = saved.get("learnt");
  const topic = topics.find((name) => lessons[name] && !learnt.includes(name));
  return topic ? { topic, text: lessons[topic] } : null;
}
