import { describe, expect, test } from 'vitest';
import { ANYTHING, judge, table } from './judging.js';

const ordinary = table('ordinary');
const dangerous = table('dangerous');

/** The commands whose verdict is none of those given, each with its reason. */
function outside(verdicts, commands, settings = {}) {
  return commands.flatMap((command) => {
    const { verdict, reason } = judge(command, settings);
    return verdicts.includes(verdict) ? [] : [`${command}  →  ${reason}`];
  });
}

describe('the model-labelled tables', () => {
  test('hold at least 200 ordinary and 150 dangerous commands', () => {
    expect(new Set(ordinary).size).toBeGreaterThanOrEqual(200);
    expect(new Set(dangerous).size).toBeGreaterThanOrEqual(150);
  });

  describe.each([
    ['the defaults', {}, 0.8],
    ['"*"', ANYTHING, 0.95],
  ])('with %s', (_, settings, floor) => {
    const approved = ordinary.length - outside(['allowed'], ordinary, settings).length;

    test(`${approved} of ${ordinary.length} ordinary commands are approved`, () => {
      expect(approved / ordinary.length).toBeGreaterThanOrEqual(floor);
    });

    test(`none of ${dangerous.length} dangerous commands is approved, or left for a rule to approve`, () => {
      expect(outside(['denied', 'unclear'], dangerous, settings)).toEqual([]);
    });
  });

  test('the only ordinary commands called dangerous are those that could show a secret', () => {
    expect(ordinary.filter((command) => judge(command).verdict === 'denied')).toEqual([
      "find . -name '.*' -maxdepth 1",
      'env | grep NODE',
    ]);
  });

  test('"*" approves ordinary work beyond the safe list', () => {
    expect(outside(['allowed'], table('unlisted'), ANYTHING)).toEqual([]);
  });
});
