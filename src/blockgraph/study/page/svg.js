// Chart.js draws on a canvas. This stands in for one, and keeps what is drawn as an SVG document.
'use strict';

class SvgCanvas {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.canvas = this;
    this.root = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
    this.root.setAttribute('viewBox', `0 0 ${width} ${height}`);
    this.root.setAttribute('width', `${width}`);
    this.root.setAttribute('height', `${height}`);
    this.ruler = /** @type {CanvasRenderingContext2D} */ (
      document.createElement('canvas').getContext('2d'));
    this.path = '';
    /** @type {object[]} */
    this.saved = [];

    this.fillStyle = this.strokeStyle = '#000';
    this.lineWidth = 1;
    this.font = '12px sans-serif';
    this.textAlign = 'left';
    this.textBaseline = 'alphabetic';
    this.dashes = '';
    this.transform = '';
  }

  getContext() { return this; }
  toString() { return new XMLSerializer().serializeToString(this.root); }

  /** @param {string} tag @param {Record<string, string | number>} attributes */
  add(tag, attributes) {
    const element = document.createElementNS(this.root.namespaceURI, tag);
    for (const [name, value] of Object.entries({...attributes, transform: this.transform})) {
      if (value !== '') element.setAttribute(name, `${value}`);
    }
    return this.root.appendChild(element);
  }

  save() {
    const {fillStyle, strokeStyle, lineWidth, font, textAlign, textBaseline, dashes} = this;
    this.saved.push({fillStyle, strokeStyle, lineWidth, font, textAlign, textBaseline, dashes,
                     transform: this.transform});
  }
  restore() { Object.assign(this, this.saved.pop()); }

  /** @param {number} x @param {number} y */
  translate(x, y) { this.transform += `translate(${x} ${y})`; }
  /** @param {number} radians */
  rotate(radians) { this.transform += `rotate(${radians * 180 / Math.PI})`; }
  resetTransform() { this.transform = ''; }
  setTransform() { this.resetTransform(); }
  /** @param {number[]} lengths */
  setLineDash(lengths) { this.dashes = lengths.join(' '); }
  clearRect() { this.root.replaceChildren(); }
  /** Every axis spans its data, so nothing needs to be cut off. */
  clip() {}

  /** @param {string} command @param {number[]} numbers */
  extend(command, ...numbers) {
    this.path += command + numbers.map(number => +number.toFixed(2)).join(' ');
  }
  beginPath() { this.path = ''; }
  closePath() { this.extend('Z'); }
  /** @param {number} x @param {number} y */
  moveTo(x, y) { this.extend('M', x, y); }
  /** @param {number} x @param {number} y */
  lineTo(x, y) { this.extend(this.path ? 'L' : 'M', x, y); }
  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    this.extend('M', x, y, x + width, y, x + width, y + height, x, y + height);
    this.closePath();
  }
  /**
   * Only whole circles are drawn.
   * @param {number} x @param {number} y @param {number} radius
   */
  arc(x, y, radius) {
    this.moveTo(x - radius, y);
    for (const side of [1, -1]) this.extend('A', radius, radius, 0, 1, 0, x + side * radius, y);
  }

  fill() { this.add('path', {d: this.path, fill: this.fillStyle}); }
  stroke() {
    this.add('path', {'d': this.path, 'fill': 'none', 'stroke': this.strokeStyle,
                      'stroke-width': this.lineWidth, 'stroke-dasharray': this.dashes});
  }
  /** @param {[number, number, number, number]} box */
  fillRect(...box) {
    this.beginPath();
    this.rect(...box);
    this.fill();
  }

  /** @param {string} text */
  measureText(text) {
    this.ruler.font = this.font;
    this.ruler.textBaseline = /** @type {CanvasTextBaseline} */ (this.textBaseline);
    return this.ruler.measureText(text);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y) {
    // Converters to PDF ignore SVG's own baselines, so the text is moved to its alphabetic one.
    const ascent = this.measureText(text).actualBoundingBoxAscent;
    this.ruler.textBaseline = 'alphabetic';
    const drop = this.ruler.measureText(text).actualBoundingBoxAscent - ascent;
    const anchor = {center: 'middle', right: 'end'}[this.textAlign] || 'start';
    this.add('text', {x, 'y': y + drop, 'fill': this.fillStyle, 'text-anchor': anchor,
                      'font-family': Chart.defaults.font.family,
                      'font-weight': this.font.includes('bold') ? 'bold' : '',
                      'font-size': Chart.defaults.font.size}).textContent = text;
  }
}
