// Sound and vibration. The sounds are synthesised, so there is nothing to download.

/** @import { Saved } from "./saved.js" */

/** Each cue's notes in hertz, the seconds between them, and its vibration in milliseconds. */
const CUES = {
  card: { notes: [190], gap: 0.015, buzz: [] },
  chip: { notes: [2300, 2900], gap: 0.025, buzz: [] },
  chat: { notes: [880], gap: 0.05, buzz: [] },
  turn: { notes: [659, 988], gap: 0.11, buzz: [70, 60, 70] },
  win: { notes: [523, 659, 784, 1047], gap: 0.09, buzz: [30, 40, 30, 40, 90] },
  lose: { notes: [294, 220], gap: 0.16, buzz: [120] },
};

export class Sound {
  /** @type {AudioContext | null} */
  #audio = null;
  #saved;

  /** @param {Saved} saved */
  constructor(saved) {
    this.#saved = saved;
    // A browser lets sound start only from a tap or a key.
    const unlock = () => {
      if (!saved.get("sound")) return;
      this.#audio ??= new AudioContext();
      this.#audio.resume();
    };
    for (const type of ["click", "keydown"]) window.addEventListener(type, unlock);
  }

  /** @param {keyof typeof CUES} cue */
  play(cue) {
    const { notes, gap, buzz } = CUES[cue];
    if (buzz.length && this.#saved.get("vibration")) navigator.vibrate?.(buzz);
    const audio = this.#audio;
    if (audio?.state !== "running" || !this.#saved.get("sound")) return;
    notes.forEach((frequency, index) => {
      const start = audio.currentTime + index * gap;
      const end = start + gap * 4;
      const tone = new OscillatorNode(audio, { type: "triangle", frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.18, start).exponentialRampToValueAtTime(0.001, end);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(end);
    });
  }
}
