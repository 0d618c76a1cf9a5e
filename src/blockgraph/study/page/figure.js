// A chart in its frame, with buttons that save it. Names reach the page only as text nodes.
'use strict';

Chart.defaults.animation = false;
Chart.defaults.color = '#1d2733';
Chart.defaults.font.family = 'Helvetica, Arial, sans-serif';

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {Figure} figure @param {object} canvas @param {number} devicePixelRatio */
function drawAside(figure, canvas, devicePixelRatio) {
  const config = figure.config();
  const paper = {
    /** @param {Chart} chart */
    beforeDraw({ctx, width, height}) {
      ctx.fillStyle = '#fff';
      ctx.fillRect(0, 0, width, height);
    },
  };
  return new Chart(canvas, {
    ...config,
    platform: Chart.BasicPlatform,
    options: {...config.options, responsive: false, devicePixelRatio},
    plugins: [paper, ...config.plugins || []],
  });
}

/**
 * Each gives a figure as a data URL.
 * @type {Record<string, (f: Figure, w: number) => string>}
 */
const exporters = {
  SVG(figure, width) {
    const canvas = new SvgCanvas(width, figure.height);
    const chart = drawAside(figure, canvas, 1);
    const url = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(`${canvas}`)}`;
    chart.destroy();
    return url;
  },
  PNG(figure, width) {
    const canvas = Object.assign(element('canvas', ''), {width, height: figure.height});
    const chart = drawAside(figure, canvas, Math.min(4, 16000 / figure.height));
    const url = canvas.toDataURL();
    chart.destroy();
    return url;
  },
};

/** @type {Map<string, Chart[]>} */
const chartsIn = new Map();

/**
 * Replaces the figures in a container.
 * @param {string} id @param {Figure[]} figures
 */
function showFigures(id, figures) {
  for (const chart of chartsIn.get(id) || []) chart.destroy();
  byId(id).replaceChildren();
  chartsIn.set(id, figures.map(figure => {
    const canvas = element('canvas', '');
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', figure.title);
    const frame = element('div', '', canvas);
    frame.style.height = `${figure.height}px`;
    const buttons = Object.entries(exporters).map(([format, urlOf]) => {
      const download = `${figure.title.replace(/\W+/g, '-')}.${format}`.toLowerCase();
      const save = () => {
        Object.assign(element('a', ''), {href: urlOf(figure, frame.clientWidth), download}).click();
      };
      return Object.assign(element('button', '', format), {onclick: save, title: 'Save'});
    });
    byId(id).append(element('figure', '',
                            element('h3', '', element('span', '', figure.title), ...buttons),
                            frame, element('figcaption', 'quiet', figure.caption)));
    const config = figure.config();
    config.options = {...config.options, maintainAspectRatio: false};
    return new Chart(canvas, config);
  }));
}
