// What page.cpp embeds, and the part of Chart.js that the page calls.

interface Line {
  labels: string[];
  /** Lines with equal numbers here share that thing. */
  graph: number;
  partition: number;
  problem: number;
  baseline: boolean;
  error: string;
  /** The compute time of each repeat; none if the cell failed. */
  seconds: number[];
  /** The numbers of runs.csv, for the median repeat. */
  figures: Record<string, number>;
  activity: {round: number, edges: number, messages: number}[];
  workers: {compute: number, wait: number}[];
}

interface Sketch {
  points: [number, number][];
  names: string[];
  ends: number[];
}

interface Study {
  name: string;
  version: string;
  cores: number;
  repeats: number;
  notes: string[];
  dimensions: string[];
  table: {rows: string[][], labels: number};
  lines: Line[];
  /** By graph. */
  sketches: Record<number, Sketch>;
  /** By partition: the block of each point of the graph's sketch. */
  blocks: Record<number, number[]>;
}

interface ChartConfig {
  type: string;
  data: {labels?: (string | string[])[], datasets: object[]};
  options: object;
  plugins?: object[];
}

interface Figure {
  title: string;
  caption: string;
  height: number;
  /** Chart.js keeps and changes what it is given, so each drawing needs its own. */
  config: () => ChartConfig;
}

interface Scale {
  min: number;
  max: number;
  ticks: {value: number}[];
  getPixelForValue(value: number): number;
}

declare class Chart {
  static defaults: {color: string, animation: boolean, font: {family: string, size: number}};
  static BasicPlatform: unknown;
  constructor(canvas: object, config: ChartConfig & {platform?: unknown});
  ctx: CanvasRenderingContext2D;
  width: number;
  height: number;
  chartArea: {left: number, width: number, height: number};
  scales: Record<string, Scale>;
  destroy(): void;
}
