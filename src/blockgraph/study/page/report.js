// Fills the page from the study's data.
'use strict';

/** @type {Study} */
const study = JSON.parse(byId('data').textContent || '');
const finished = study.lines.filter(line => line.seconds.length > 0);
const [graphAt, programAt, modeAt, partitionerAt, workersAt, , scheduleAt] =
    study.dimensions.keys();

/** @type {Record<string, string>} */
const modeColours = {block: palette[0], vertex: palette[1], hybrid: palette[2], serial: grey};

/** More rows than this make a chart too long to read, or to draw. */
const mostRows = 300;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {Line[]} lines */
const cellsOf = lines => lines.filter(line => !line.baseline);

/** @param {Line[]} lines @param {(line: Line) => unknown} keyOf @returns {Line[][]} */
function grouped(lines, keyOf) {
  const groups = new Map();
  for (const line of lines) groups.set(keyOf(line), [...groups.get(keyOf(line)) || [], line]);
  return [...groups.values()];
}

/** @param {Line} line @param {number[]} dimensions */
function nameBy({labels, baseline}, dimensions) {
  return dimensions.filter(i => labels[i] && !(baseline && i === workersAt)).map(i => {
    if (i === workersAt) return counted(+labels[i], 'worker');
    return i > scheduleAt ? `${study.dimensions[i].split('.').pop()} ${labels[i]}` : labels[i];
  }).join(', ');
}

/**
 * The mode, and the dimensions in which these cells differ.
 * @param {Line[]} lines
 */
function tellingDimensions(lines) {
  const cells = cellsOf(lines);
  return [...study.dimensions.keys()].filter(
      i => i === modeAt || cells.some(cell => cell.labels[i] !== cells[0].labels[i]));
}

/** @param {Line[]} lines @returns {(line: Line) => string} */
function namer(lines) {
  const dimensions = tellingDimensions(lines);
  return line => nameBy(line, dimensions);
}

/** @param {Line[]} lines Of one problem, whose baseline comes first. */
const problemName = ([baseline]) => nameBy(
    baseline, [...study.dimensions.keys()].filter(i => i <= programAt || i > scheduleAt));

/** @param {Line} cell */
const workersOf = cell => +cell.labels[workersAt];

/**
 * Those with the most workers that the machine has cores for.
 * @param {Line[]} cells
 */
function widest(cells) {
  const counts = cells.map(workersOf).sort((a, b) => b - a);
  const chosen = counts.find(count => count <= study.cores) || counts.pop();
  return cells.filter(cell => workersOf(cell) === chosen);
}

/** @param {Line} line @param {string} phase */
const milliseconds = (line, phase) => 1000 * line.figures[`${phase}_seconds`];

/**
 * The fastest block cell against the fastest vertex cell.
 * @param {Line[]} lines
 */
function headline(lines) {
  const [block, vertex] = ['block', 'vertex'].map(mode => widest(cellsOf(lines))
      .filter(line => line.labels[modeAt] === mode)
      .sort((a, b) => a.figures.compute_seconds - b.figures.compute_seconds)[0]);
  if (!block || !vertex) return [];
  const ratios = [['compute_seconds', 'faster', 'slower'],
                  ['rounds', 'fewer rounds', 'more rounds'],
                  ['messages_between_workers', 'fewer messages', 'more messages']]
      .filter(([figure]) => block.figures[figure] > 0 && vertex.figures[figure] > 0)
      .map(([figure, better, worse]) => {
        const ratio = vertex.figures[figure] / block.figures[figure];
        return element('p', '', element('strong', '', `${brief(Math.max(ratio, 1 / ratio))}×`),
                       ratio >= 1 ? better : worse);
      });
  const name = namer(lines);
  return [element('div', 'card', element('p', '', element('b', '', problemName(lines))),
                  element('div', 'ratios', ...ratios),
                  element('p', 'quiet', `(${name(block)}) against (${name(vertex)}), ` +
                                        'each mode\'s fastest'))];
}

/**
 * The rows of a bar chart. Each of several problems has a heading, whose values are NaN.
 * @param {Line[]} lines @param {boolean} withBaselines
 */
function barRows(lines, withBaselines) {
  const problems = grouped(lines, line => line.problem);
  /** @type {{label: string, line?: Line}[]} */
  const rows = problems.flatMap(problem => [
    ...problems.length > 1 ? [{label: problemName(problem)}] : [],
    ...problem.filter(line => withBaselines || !line.baseline)
        .map(line => ({label: namer(problem)(line), line})),
  ]).slice(0, mostRows);
  return {
    labels: rows.map(({label}) => label),
    colours: rows.map(({line}) => line ? modeColours[line.labels[modeAt]] : grey),
    /** @param {(line: Line) => number} valueOf */
    values: valueOf => rows.map(({line}) => line ? valueOf(line) : NaN),
  };
}

/** @param {Line[]} lines @returns {Figure[]} */
function comparisonFigures(lines) {
  const all = barRows(lines, true);
  const cells = barRows(lines, false);
  /**
   * @param {string} title @param {string} caption @param {string} unit @param {typeof all} rows
   * @param {(line: Line) => number} valueOf @returns {Figure}
   */
  const byMode = (title, caption, unit, rows, valueOf) => ({
    title, caption, height: barsHeight(rows.labels.length),
    config() {
      const values = rows.values(valueOf);
      // The least bar must have some length.
      const axis = logAxis(`${unit}, logarithmic`, values.flatMap(value => [0.8 * value, value]));
      return barChart(rows.labels, axis, values,
                      [{data: values.map(value => value || null), backgroundColor: rows.colours}]);
    },
  });
  const phases = () => ['load', 'partition', 'compute', 'collect'].map((phase, i) => ({
    label: phase,
    data: cells.values(cell => milliseconds(cell, phase)),
    backgroundColor: [grey, palette[4], palette[6], palette[5]][i],
  }));
  return [
    byMode('Compute time', 'From blocks in memory to every answer in memory.', 'milliseconds',
           all, line => milliseconds(line, 'compute')),
    {title: 'The whole job', height: barsHeight(all.labels.length),
     caption: 'A partition is paid for once, however many runs use it.',
     config: () => barChart(cells.labels, linearAxis('milliseconds'),
                            cells.values(cell => milliseconds(cell, 'total')), phases())},
    byMode('Rounds', 'In vertex mode, a round is a superstep.', 'rounds', cells,
           cell => cell.figures.rounds),
    byMode('Messages between workers', 'After combining.', 'messages', cells,
           cell => cell.figures.messages_between_workers),
  ];
}

/** @param {Line[]} cells @returns {Figure[]} */
function activityFigures(cells) {
  const name = namer(cells);
  /** @type {['edges' | 'messages', string][]} */
  const kinds = [['edges', 'Edges scanned'], ['messages', 'Messages between workers']];
  return kinds.map(([kind, title]) => ({
    title: `${title} in each round`, height: 300 + 8 * cells.length,
    caption: `On ${counted(workersOf(cells[0]), 'worker')}. Rounds with none are left out, and ` +
             'late rounds are averaged.',
    config() {
      const series = cells.map(cell => ({
        label: name(cell),
        data: cell.activity.map(at => ({x: at.round, y: at[kind]})).filter(({y}) => y > 0),
      })).filter(({data}) => data.length > 0);
      const points = series.flatMap(({data}) => data);
      /** @param {{dataset: {data: object[]}}} context */
      const pointRadius = ({dataset}) => dataset.data.length < 30 ? 2.5 : 0;
      return lineChart(logAxis('round', points.map(({x}) => x)),
                       logAxis(kind, points.map(({y}) => y)), series, {pointRadius});
    },
  }));
}

/** @param {Line[]} cells @returns {Figure} */
function workersFigure(cells) {
  const name = namer(cells);
  const rows = cells.flatMap(cell => cell.workers.map(({compute, wait}, worker) => {
    const whole = Math.max(cell.figures.compute_seconds, compute + wait);
    return {label: worker ? `worker ${worker}` : `${name(cell)}: worker 0`,
            shares: [compute, wait, whole - compute - wait].map(part => 100 * part / whole)};
  })).slice(0, mostRows);
  return {
    title: 'Each worker\'s compute and wait', height: 100 + 17 * rows.length,
    caption: 'Waiting is the time at the barrier. The rest is mostly packing and unpacking mail.',
    config: () => barChart(
        rows.map(({label}) => label), {...linearAxis('% of the run'), max: 100}, [],
        ['computing', 'waiting', 'the rest'].map((label, i) => ({
          label, data: rows.map(({shares}) => shares[i]),
          backgroundColor: [palette[6], palette[4], grey][i],
        }))),
  };
}

/** @param {Line[]} cells @returns {Figure[]} */
function scalingFigures(cells) {
  const others = tellingDimensions(cells).filter(i => i !== workersAt);
  const groups = grouped(cells, cell => nameBy(cell, others)).filter(group => group.length > 1);
  if (groups.length === 0) return [];
  for (const group of groups) group.sort((a, b) => workersOf(a) - workersOf(b));
  const counts = [...new Set(cells.map(workersOf))].sort((a, b) => a - b);
  /** @param {Scale} scale */
  const afterBuildTicks = scale => { scale.ticks = counts.map(value => ({value})); };
  return [{
    title: 'Scaling', height: 300 + 8 * groups.length,
    caption: `Each line's time on its fewest workers, over its time. This machine has ` +
             `${counted(study.cores, 'core')}.`,
    config: () => lineChart(
        {...logAxis('workers', []), min: counts[0], max: Math.max(...counts), afterBuildTicks},
        linearAxis('speed-up'),
        groups.map(group => ({
          label: nameBy(group[0], others),
          data: group.map(cell => ({
            x: workersOf(cell), y: group[0].figures.compute_seconds / cell.figures.compute_seconds,
          })),
        }))),
  }];
}

/** @param {Line[]} cells Of one graph. @returns {Figure[]} */
function pictureFigures(cells) {
  const sketch = study.sketches[cells[0].graph];
  if (!sketch || sketch.points.length === 0) return [];
  return grouped(cells, cell => cell.partition).map(([{labels, figures, partition}]) => ({
    title: `${labels[partitionerAt]}, ${counted(figures.blocks, 'block')}`, height: 300,
    caption: `${brief(100 * figures.cut_edges / Math.max(figures.edges, 1))}% of the edges of ` +
             `${labels[graphAt]} are cut. ${sketch.points.length.toLocaleString('en')} vertices ` +
             'are placed by their hops, and coloured by block.',
    config: () => blockPicture(sketch, study.blocks[partition]),
  }));
}

/** @returns {Figure[]} */
function modelFigures() {
  const cells = finished.filter(line => line.figures.predicted_compute_seconds > 0);
  if (cells.length === 0) return [];
  return [['compute', 'Compute time'], ['total', 'The whole job']].map(([phase, title]) => {
    /** @param {Line} cell */
    const pointOf = cell => ({x: milliseconds(cell, phase),
                              y: milliseconds(cell, `predicted_${phase}`)});
    const errors = cells.map(pointOf).map(({x, y}) => Math.abs(y / x - 1)).sort((a, b) => a - b);
    const medianError = (errors[(errors.length - 1) >> 1] + errors[errors.length >> 1]) / 2;
    return {
      title: `${title}, predicted and measured`, height: 340,
      caption: `The median error is ${brief(100 * medianError)}%. ` +
               'A graph of over 20,000 edges is predicted from a quarter of it or less.',
      config() {
        const values = cells.flatMap(cell => Object.values(pointOf(cell)));
        const x = logAxis('measured milliseconds', values);
        const modes = grouped(cells, cell => cell.labels[modeAt]).map(group => ({
          label: group[0].labels[modeAt], data: group.map(pointOf), showLine: false, borderWidth: 0,
          backgroundColor: modeColours[group[0].labels[modeAt]], pointRadius: 4,
        }));
        const exact = {label: 'exact', data: [x.min, x.max].map(at => ({x: at, y: at})),
                       pointRadius: 0, borderColor: grey, backgroundColor: grey};
        return lineChart(x, logAxis('predicted milliseconds', values), [...modes, exact]);
      },
    };
  });
}

function showTable() {
  const {rows: [headings, ...rows], labels} = study.table;
  /** @param {'th' | 'td'} tag @param {string[]} texts */
  const row = (tag, texts) =>
      texts.map((text, i) => element(tag, i < labels ? '' : 'number', text));
  byId('table').append(
      element('tr', '', ...row('th', headings)),
      ...study.lines.map(({baseline, error}, i) => element(
          'tr', baseline ? 'baseline' : error ? 'failed' : '', ...row('td', rows[i]))));
  const name = namer(study.lines);
  byId('errors').append(...study.lines.filter(line => line.error).map(
      line => element('li', '', element('b', '', `${name(line)}: `), line.error)));
}

/** @param {string} id @param {[string, Line[]][]} choices @param {(lines: Line[]) => void} show */
function offer(id, choices, show) {
  const select = /** @type {HTMLSelectElement} */ (byId(id));
  select.append(...choices.map(([name]) => element('option', '', name)));
  select.onchange = () => show(choices[select.selectedIndex][1]);
  if (choices.length > 0) show(choices[0][1]);
}

function showStudy() {
  byId('name').textContent = document.title = study.name;
  byId('summary').textContent =
      `${cellsOf(finished).length} of ${counted(cellsOf(study.lines).length, 'cell')} verified, ` +
      `with ${counted(study.repeats, 'repeat')} each, by blockgraph ${study.version} on ` +
      `${counted(study.cores, 'core')}.`;
  byId('notes').append(...study.notes.map(note => element('li', '', note)));
  showTable();

  const problems = grouped(finished, line => line.problem);
  byId('headlines').append(...problems.flatMap(headline));
  /** @type {[string, Line[]][]} */
  const choices = problems.map(lines => [problemName(lines), lines]);
  const compared = [...choices];
  if (problems.length > 1 && finished.length <= mostRows) {
    compared.splice(finished.length <= 40 ? 0 : problems.length, 0, ['every cell', finished]);
  }
  offer('compared', compared, lines => showFigures('comparison', comparisonFigures(lines)));
  offer('opened', choices, lines => {
    const cells = cellsOf(lines).slice(0, mostRows);
    showFigures('inside', [...activityFigures(widest(cells)), workersFigure(cells),
                           ...scalingFigures(cells)]);
    showFigures('pictures', pictureFigures(cells));
  });
  showFigures('model', modelFigures());
}

showStudy();
