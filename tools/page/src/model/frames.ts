// SPDX-License-Identifier: Apache-2.0
// The tree as the flame graph and the tree view walk it, from the top or from the bottom. Frames
// are made when first asked for: in full, the upside-down tree can be quadratic in size.
import { group, sum } from 'd3-array';
import { at, largestFirst, rowsOf } from '../data/columns';
import { NONE, type Column } from '../data/schema';
import type { Tree } from './tree';

export abstract class Frame {
  readonly depth: number;
  private madeChildren?: Frame[];

  constructor(
    readonly parent: Frame | null,
    /** NONE in the root. */
    readonly fn: number,
    readonly weight: number,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Heaviest first. */
  get children(): Frame[] {
    return (this.madeChildren ??= this.makeChildren().sort((a, b) => b.weight - a.weight));
  }

  /** The frames from below the root down to this one. */
  get path(): Frame[] {
    const path: Frame[] = [this];
    for (let above = this.parent; above; above = above.parent) path.push(above);
    return path.reverse().slice(1);
  }

  /** Follows the functions as far as they lead. */
  descend(functions: readonly number[]): Frame {
    let frame: Frame | undefined;
    for (const fn of functions) {
      const child: Frame | undefined = (frame ?? this).children.find((entry) => entry.fn === fn);
      if (!child) break;
      frame = child;
    }
    return frame ?? this;
  }

  /** This frame's share of a column of node costs. `total` says that it includes subtrees. */
  abstract cost(column: Column, total: boolean): number;
  protected abstract makeChildren(): Frame[];
}

export interface WeighedTree {
  tree: Tree;
  /** By node: what sizes and orders the frames. */
  weights: Column | null;
  isShown: (node: number) => boolean;
}

export class CalleeFrame extends Frame {
  constructor(
    private readonly source: WeighedTree,
    parent: Frame | null = null,
    private readonly node = NONE,
  ) {
    const { tree, weights } = source;
    const weight = parent ? at(weights, node) : sum(tree.children(NONE), (top) => at(weights, top));
    super(parent, tree.fn[node] ?? NONE, weight);
  }

  cost(column: Column, total: boolean): number {
    if (this.parent) return at(column, this.node);
    return total ? sum(this.children, (child) => child.cost(column, total)) : 0;
  }

  protected makeChildren(): Frame[] {
    const shown = this.source.tree.children(this.node).filter(this.source.isShown);
    return shown.map((node) => new CalleeFrame(this.source, this, node));
  }
}

/** A call path, and how far up it the frame has come. */
interface Climb {
  origin: number;
  reached: number;
}

/** Holds the costs of the function at the top of its branch, when reached through these callers. */
export class CallerFrame extends Frame {
  private outermost?: number[];

  constructor(
    private readonly source: WeighedTree,
    parent: Frame | null = null,
    fn = NONE,
    private readonly climbs: Climb[] = rowsOf(source.tree.fn)
      .filter(source.isShown)
      .map((node) => ({ origin: node, reached: node })),
  ) {
    super(
      parent,
      fn,
      sum(climbs, (climb) => at(source.weights, climb.origin)),
    );
  }

  cost(column: Column, total: boolean): number {
    if (!total) return sum(this.climbs, (climb) => at(column, climb.origin));
    this.outermost ??= this.source.tree.withoutNested(this.climbs.map((climb) => climb.origin));
    return sum(this.outermost, (node) => at(column, node));
  }

  protected makeChildren(): Frame[] {
    const { tree } = this.source;
    const climbs = this.parent
      ? this.climbs
          .map(({ origin, reached }) => ({ origin, reached: at(tree.parent, reached) }))
          .filter((climb) => climb.reached !== NONE)
      : this.climbs;
    const byFunction = group(climbs, (climb) => at(tree.fn, climb.reached));
    return Array.from(
      byFunction,
      ([fn, members]) => new CallerFrame(this.source, this, fn, members),
    );
  }
}

/** The functions on the way to the heaviest path that ends in `fn`. */
export function heaviestPathTo({ tree, weights }: WeighedTree, fn: number): number[] {
  const nodes = rowsOf(tree.fn).filter((node) => tree.fn[node] === fn);
  return tree.path(largestFirst(nodes, weights)[0] ?? NONE).map((node) => at(tree.fn, node));
}
