export interface Extent {
  top: number;
  bottom: number;
}

/** Cuts a height into sheets of at most `most`, at the top of a part where that leaves the sheet half full. */
export function sheets(parts: Extent[], height: number, most: number): Extent[] {
  const cut: Extent[] = [];
  for (let top = 0; top < height;) {
    const limit = top + most;
    const between = parts.findLast((part) => part.top <= limit && part.top > top + most / 2)?.top;
    const bottom = limit >= height ? height : Math.floor(between ?? limit);
    cut.push({ top, bottom });
    top = bottom;
  }
  return cut;
}
