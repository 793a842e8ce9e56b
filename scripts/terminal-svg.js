// Draws the screen of a headless xterm.js as SVG.
const CELL = { width: 8.4, height: 19 };
const MARGIN = 16;
const BACKGROUND = '#14171f';
const FOREGROUND = '#d9dee8';
const PALETTE = ['#14171f', '#f2777a', '#8fd18a', '#f2c66d', '#7aa6f2', '#c9a0f0', '#6fcfe0', FOREGROUND];
/** Fonts leave gaps between these, so they are drawn: left, top, width and height, as shares of a cell. */
const BARS = {
  '─': [0, 0.48, 1, 0.055],
  '━': [0, 0.36, 1, 0.3],
  '▌': [0, 0, 0.45, 1],
  '┃': [0.35, 0, 0.3, 1],
};

const round = (number) => Number(number.toFixed(2));
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export function svgOf(terminal) {
  const width = round(terminal.cols * CELL.width + 2 * MARGIN);
  const height = terminal.rows * CELL.height + 2 * MARGIN;
  const shapes = Array.from({ length: terminal.rows }, (_, row) =>
    runsOf(terminal.buffer.active.getLine(row), terminal.cols)
      .map((run) => shapeOf(run, row))
      .join(''),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="13.95" xml:space="preserve">`,
    `<rect width="100%" height="100%" rx="10" fill="${BACKGROUND}"/>`,
    ...shapes.filter(Boolean),
    '</svg>\n',
  ].join('\n');
}

/** Words of one style. Each is placed by itself, so that a font of another width cannot shift the columns. */
function runsOf(line, columns) {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column);
    const mark = cell.getChars() || ' ';
    const look = {
      colour: cell.isFgDefault() ? FOREGROUND : PALETTE[cell.getFgColor() % 8],
      isBold: cell.isBold() !== 0,
      isDim: cell.isDim() !== 0,
      isInverse: cell.isInverse() !== 0,
      bar: BARS[mark],
    };
    if (mark === ' ' && !look.isInverse) continue;
    const last = runs.at(-1);
    if (last?.end === column && JSON.stringify(last.look) === JSON.stringify(look))
      Object.assign(last, { text: last.text + mark, end: column + 1 });
    else runs.push({ look, text: mark, start: column, end: column + 1 });
  }
  return runs;
}

function shapeOf({ look: { colour, isBold, isDim, isInverse, bar }, text, start, end }, row) {
  const [x, y] = [MARGIN + start * CELL.width, MARGIN + row * CELL.height];
  const dim = isDim ? ' opacity=".55"' : '';
  const rect = ([left, top, width, height]) =>
    `<rect x="${round(x + left * CELL.width)}" y="${round(y + top * CELL.height)}" width="${round((end - start - 1 + width) * CELL.width)}" height="${round(height * CELL.height)}" fill="${colour}"${dim}/>`;
  if (bar) return rect(bar);
  const weight = isBold ? ' font-weight="bold"' : '';
  const words = `<text x="${round(x)}" y="${y + 14}" fill="${isInverse ? BACKGROUND : colour}"${weight}${dim}>${escaped(text)}</text>`;
  return isInverse ? rect([0, 0, 1, 1]) + words : words;
}
