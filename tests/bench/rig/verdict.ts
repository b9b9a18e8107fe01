export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function rounded(value: number, digits = 0): number {
  return Number(value.toFixed(digits));
}

export function judge(targets: readonly (readonly [target: string, met: boolean])[]): boolean {
  for (const [target, met] of targets) console.log(`${met ? "met   " : "MISSED"}  ${target}`);
  return targets.every(([, met]) => met);
}
