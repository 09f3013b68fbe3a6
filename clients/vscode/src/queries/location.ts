export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A cursor or a selection, which knows the string that it is in. */
export interface QueryLocation {
  /** The selection, or else the string, as the program would see it. */
  read(): string | undefined;
  /** Outside any string, it writes a new one. */
  write(query: string): Edit;
}
