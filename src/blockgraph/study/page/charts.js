// The kinds of chart. They know nothing of studies.
'use strict';

/** Okabe and Ito's colours, which the colour-blind can tell apart. */
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#1d2733'];
const grey = '#9aa5b1';
const gridColour = '#e8ecf0';

/**
 * A few digits, with a letter for large numbers.
 * @param {number} value
 */
function brief(value) {
  if (value >= 1e4) {
    return value.toLocaleString('en', {maximumSignificantDigits: 3, notation: 'compact'});
  }
  return value.toLocaleString('en', {maximumSignificantDigits: value < 1e3 ? 3 : 4});
}

/** @param {string} title */
function linearAxis(title) {
  return {title: {display: true, text: title}, grid: {color: gridColour}, beginAtZero: true,
          ticks: {callback: brief, maxRotation: 0}};
}

/**
 * Ticks at the powers of ten around the values.
 * @param {string} title @param {number[]} values
 */
function logAxis(title, values) {
  const powers = values.filter(value => value > 0).map(Math.log10);
  const first = powers.length ? Math.floor(powers.reduce((a, b) => Math.min(a, b))) : 0;
  const last = Math.ceil(powers.reduce((a, b) => Math.max(a, b), first + 1));
  /** @param {Scale} scale */
  const afterBuildTicks = scale => {
    scale.ticks = Array.from({length: last - first + 1}, (_, i) => ({value: 10 ** (first + i)}));
  };
  return {...linearAxis(title), type: 'logarithmic', beginAtZero: false, min: 10 ** first,
          max: 10 ** last, afterBuildTicks};
}

const legend = {position: 'bottom', labels: {boxWidth: 12}};

/**
 * Chart.js cuts off a label that is wider than half of the chart.
 * @param {string} label
 */
function wrapped(label) {
  const middle = label.indexOf(', ', label.length / 2 - 5) + 1;
  return label.length > 40 && middle ? [label.slice(0, middle), label.slice(middle + 1)] : label;
}

/** @param {number} rows */
const barsHeight = rows => 80 + 20 * rows;

/**
 * A bar for each label, with its value written beside it. A label whose value is NaN is a heading.
 * @param {string[]} labels @param {object} axis @param {number[]} values
 * @param {object[]} datasets Several are stacked.
 * @returns {ChartConfig}
 */
function barChart(labels, axis, values, datasets) {
  const writeValues = {
    /** @param {Chart} chart */
    afterDatasetsDraw({ctx, scales: {x, y}}) {
      ctx.save();
      Object.assign(ctx, {fillStyle: Chart.defaults.color, textAlign: 'left',
                          textBaseline: 'middle'});
      values.forEach((value, row) => {
        const isHeading = Number.isNaN(value);
        ctx.font = `${isHeading ? 'bold ' : ''}12px ${Chart.defaults.font.family}`;
        ctx.fillText(isHeading ? labels[row] : brief(value),
                     isHeading ? 2 : x.getPixelForValue(Math.max(value, x.min)) + 5,
                     y.getPixelForValue(row));
      });
      ctx.restore();
    },
  };
  const stacked = datasets.length > 1;
  return {
    type: 'bar',
    data: {labels: labels.map((label, row) => Number.isNaN(values[row]) ? '' : wrapped(label)),
           datasets},
    options: {
      indexAxis: 'y',
      layout: {padding: {right: 44}},
      scales: {x: {...axis, stacked},
               y: {stacked, grid: {display: false, drawBorder: false},
                   ticks: {autoSkip: false, font: {lineHeight: 0.85}}}},
      plugins: {legend: {...legend, display: stacked}},
    },
    plugins: [writeValues],
  };
}

/**
 * @param {object} x @param {object} y
 * @param {{label: string, data: {x: number, y: number}[]}[]} series
 * @param {object} style Of every series, unless it has its own.
 * @returns {ChartConfig}
 */
function lineChart(x, y, series, style = {}) {
  const datasets = series.map((one, i) => ({
    borderColor: palette[i % palette.length],
    backgroundColor: palette[i % palette.length],
    borderDash: [[], [6, 3], [2, 2]][Math.floor(i / palette.length) % 3],
    borderWidth: 1.75,
    showLine: true,
    segment: {},  // With this, Chart.js draws by calls that SvgCanvas can follow.
    clip: false,
    ...style,
    ...one,
  }));
  return {type: 'scatter', data: {datasets}, options: {scales: {x, y}, plugins: {legend}}};
}

/** @param {number} block */
function blockColour(block) {
  return palette[block] || `hsl(${Math.round(block * 137.5) % 360}, 62%, ${38 + block % 3 * 12}%)`;
}

/** @param {Sketch} sketch @param {number[]} blocks @returns {ChartConfig} */
function blockPicture({points, names, ends}, blocks) {
  const drawEdges = {
    /** @param {Chart} chart */
    beforeDatasetsDraw({ctx, scales: {x, y}}) {
      ctx.beginPath();
      ends.forEach((point, i) => ctx[i % 2 ? 'lineTo' : 'moveTo'](
          x.getPixelForValue(points[point][0]), y.getPixelForValue(points[point][1])));
      Object.assign(ctx, {strokeStyle: '#c9d0d8', lineWidth: 0.6}).stroke();
    },
  };
  /** @param {{dataIndex: number}} item */
  const label = ({dataIndex}) => `${names[dataIndex]}, in block ${blocks[dataIndex]}`;
  const hidden = {display: false, bounds: 'data', grace: '2%'};
  return {
    type: 'scatter',
    data: {datasets: [{data: points.map(([x, y]) => ({x, y})), clip: false, borderWidth: 0,
                       backgroundColor: blocks.map(blockColour),
                       pointRadius: points.length < 500 ? 4 : 2}]},
    options: {scales: {x: hidden, y: hidden}, layout: {padding: 4},
              plugins: {legend: {display: false}, tooltip: {callbacks: {label}}}},
    plugins: [drawEdges],
  };
}
