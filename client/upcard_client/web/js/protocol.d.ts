// The part of docs/protocol.md that the page reads. An optional field is left off the wire when
// it has its default.

export interface Question {
  id: number;
  kind: string;
  prompt?: string;
  options?: string[];
  labels?: string[];
  hand?: number;
  least?: number;
  most?: number;
}

export interface Hand {
  cards?: string[];
  total?: number;
  soft?: boolean;
  bet?: number;
  from_split?: boolean;
  outcome?: string;
  net?: number;
}

export interface Seat {
  number: number;
  name: string;
  chips?: number;
  bet?: number;
  hands?: Hand[];
  reasons?: string[];
  insurance?: number;
  question?: Question;
  deadline?: number;
  status?: string;
  robot?: boolean;
}

export interface Standing {
  place: number;
  name: string;
  score: number;
  rebuys?: number;
  robot?: boolean;
}

export interface Rules {
  seats?: number;
  betting?: boolean;
  coach?: boolean;
}

export interface View {
  name: string;
  rules: Rules;
  summary?: string;
  phase: string;
  round: number;
  dealer: Hand;
  hole_card?: boolean;
  seats: Seat[];
  shoe?: { left: number };
  queue?: string[];
  watching?: number;
  wait_for?: number;
  practice?: boolean;
  paused?: boolean;
  match?: { rounds: number; played: number; standings: Standing[] };
  standings?: Standing[];
}

export interface RoundRecord {
  round: number;
  seats: { name: string; net: number; chips: number; hands: Hand[] }[];
}

export interface Said {
  name: string;
  text: string;
}

export type TableEvent =
  | { type: "shuffled" | "round_started" | "round_voided" }
  | { type: "dealt"; seat: number; card: string | null; total: number }
  | { type: "hole_shown"; card: string; total: number }
  | { type: "dealer_stood"; total: number }
  | {
      type: "answered";
      name: string;
      kind: string;
      choice: string | number;
      timed_out?: boolean;
      skipped?: boolean;
    }
  | { type: "round_ended"; record: RoundRecord; results?: string[] }
  | { type: "player_changed"; name: string; change: string }
  | { type: "match_started"; rounds: number }
  | { type: "said"; name: string; text: string }
  | { type: "reacted"; name: string; reaction: string; text: string }
  | { type: "renamed"; old: string; new: string }
  | { type: "announced"; text: string };

export interface Ending {
  standings: Standing[];
  highlights?: { title: string; name: string; text: string }[];
}

export interface Greeting {
  type: "greeting";
  server_id: string;
  title: string;
  needs_password?: boolean;
  gives_hints?: boolean;
  reactions?: Record<string, string>;
}

export interface State {
  type: "state";
  now: number;
  view: View;
  events?: TableEvent[];
}

export interface Tables {
  type: "tables";
  tables: { name: string; rules: Rules; players: number; robots?: number; summary?: string }[];
  presets?: Record<string, string>;
  may_open?: boolean;
}

export interface Refused {
  type: "refused";
  code: string;
  message: string;
  question?: number;
}

export interface Goodbye {
  type: "goodbye";
  code: string;
  message: string;
  returns?: boolean;
  ending?: Ending;
}

export type Message =
  | Greeting
  | State
  | Tables
  | Refused
  | Goodbye
  | { type: "welcome"; name: string }
  | { type: "joined"; table: string; chat?: Said[] }
  | { type: "notice"; text: string }
  | { type: "hint"; question: number; lines: string[] }
  | { type: "lessons"; lessons: Record<string, string> }
  | { type: "pong" };

export interface Command {
  type: string;
  [field: string]: unknown;
}
