// SPDX-License-Identifier: Apache-2.0
// Joins the parts of each session that moved between threads, or was suspended.
import { at } from '../../data/columns';
import type { Root } from '../../data/schema';
import { hasSection } from '../../data/sections';
import { roots } from '../../model/sessions';
import { ROW_HEIGHT, type Surface } from '../../ui/canvas';
import type { Axis } from './axis';
import type { PlacedLane } from './lanes';

/** More would hide the calls, so only the chosen session's are then drawn. */
const MOST_OTHER_ARROWS = 100;
const HEAD_LENGTH = 7;
const HEAD_SPREAD = 0.45;
/** A canvas draws lines that reach very far beyond it badly. */
const FURTHEST_PIXELS = 100_000;

type Point = [x: number, y: number];

interface Arrow {
  from: Point;
  to: Point;
  chosen: boolean;
}

function arrowsInView(root: Root, axis: Axis, lanes: PlacedLane[], chosen: string): Arrow[] {
  const { session, from, to, fromThread, toThread } = root.arrows;
  const middles = new Map(
    lanes.map(({ track, rowsTop, bottom }) => [
      track.thread,
      Math.min(rowsTop + ROW_HEIGHT / 2, bottom),
    ]),
  );
  const xOf = (time: number) =>
    Math.max(-FURTHEST_PIXELS, Math.min(FURTHEST_PIXELS, axis.xOf(time)));
  const arrows: Arrow[] = [];
  for (let row = 0; row < session.length; row++) {
    if (at(to, row) < axis.window[0] || at(from, row) > axis.window[1]) continue;
    const [fromY, toY] = [middles.get(at(fromThread, row)), middles.get(at(toThread, row))];
    const [fromX, toX] = [xOf(at(from, row)), xOf(at(to, row))];
    if (fromY === undefined || toY === undefined) continue;
    if (Math.hypot(toX - fromX, toY - fromY) < HEAD_LENGTH) continue;
    const isChosen = root.sessions.id[at(session, row)] === chosen;
    arrows.push({ from: [fromX, fromY], to: [toX, toY], chosen: isChosen });
  }
  return arrows;
}

function drawArrow({ context, inks }: Surface, { from, to, chosen }: Arrow): void {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  context.strokeStyle = context.fillStyle = chosen ? inks.accent : inks.text;
  context.globalAlpha = chosen ? 1 : 0.4;
  context.lineWidth = chosen ? 1.5 : 1;
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
  context.beginPath();
  context.moveTo(...to);
  for (const side of [angle - HEAD_SPREAD, angle + HEAD_SPREAD])
    context.lineTo(to[0] - HEAD_LENGTH * Math.cos(side), to[1] - HEAD_LENGTH * Math.sin(side));
  context.fill();
}

export function drawArrows(
  surface: Surface,
  axis: Axis,
  lanes: PlacedLane[],
  chosen: string,
): void {
  if (!hasSection('sessions')) return;
  const arrows = (roots() ?? []).flatMap((root) => arrowsInView(root, axis, lanes, chosen));
  for (const arrow of arrows) {
    if (arrow.chosen || arrows.length <= MOST_OTHER_ARROWS) drawArrow(surface, arrow);
  }
  surface.context.globalAlpha = 1;
}
