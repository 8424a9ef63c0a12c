// SPDX-License-Identifier: Apache-2.0
// Why one session was slow.
import { at } from '../../data/columns';
import type { Cause, Explanation, Paragraph, Root } from '../../data/schema';
import { Figure } from '../../ui/figure';
import { formatTime, plural } from '../../ui/format';
import { FunctionLink } from '../../ui/names';

/** As a share of the session's time. */
const SMALLEST_CAUSE = 0.005;

function CauseRow({ cause, scale }: { cause: Cause; scale: number }) {
  const { extraWall, extraCpu, extraCalls } = cause;
  const cpu = Math.min(extraWall, Math.max(0, extraCpu ?? extraWall));
  const reasons = {
    calls: plural(extraCalls, 'more call'),
    cpu: extraCpu === null ? 'slower' : 'more CPU',
    waiting: 'blocked',
    preempted: 'preempted',
    queued: 'queued',
  };
  return (
    <li>
      <strong>
        <Figure kind="wall" value={extraWall} change />
      </strong>
      <div class="clipped">
        <FunctionLink fn={cause.fn} />
        <span class="muted">{reasons[cause.kind]}</span>
      </div>
      <span class="meter">
        <i class="cpu" style={{ width: `${(100 * cpu) / scale}%` }} />
        <i
          class={['preempted', 'queued'].includes(cause.kind) ? cause.kind : 'waiting'}
          style={{ width: `${(100 * (extraWall - cpu)) / scale}%` }}
        />
      </span>
      <small class="muted">{cause.path}</small>
    </li>
  );
}

/** The terminal parts the columns of a table by two spaces or more. */
function Wait({ lines: [sentence, ...table] }: Paragraph) {
  const [titles, ...rows] = table.map((line) => line.split(/ {2,}/));
  return (
    <>
      <h3>{sentence}</h3>
      {titles && (
        <table class="others">
          <thead>
            <tr>
              {titles.map((title) => (
                <th>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells) => (
              <tr>
                {cells.map((cell) => (
                  <td>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

function Explained({ explanation, wall }: { explanation: Explanation; wall: number }) {
  const { typicalWall, callsWithValues, waits } = explanation;
  const causes = explanation.causes.filter(
    (cause, index) => index === 0 || cause.extraWall >= SMALLEST_CAUSE * wall,
  );
  return (
    <>
      <h2>
        {formatTime(wall)},{' '}
        {typicalWall === null
          ? 'with no other to compare'
          : `where a typical one takes ${formatTime(typicalWall)}`}
      </h2>
      {causes.length === 0 && <p class="muted">No path took longer than is typical.</p>}
      <ol class="causes" aria-label="Causes">
        {causes.map((cause) => (
          <CauseRow cause={cause} scale={Math.max(1, causes[0]?.extraWall ?? 1)} />
        ))}
      </ol>
      {callsWithValues.length > 0 && (
        <p class="muted">The longest calls under it that have values:</p>
      )}
      {callsWithValues.map((call) => (
        <p>
          <code>{call}</code>
        </p>
      ))}
      {waits.map((wait) => (
        <Wait {...wait} />
      ))}
    </>
  );
}

export function ExplanationPanel({ root, row }: { root: Root; row: number }) {
  const { id, wall, label, values, ending } = root.sessions;
  const explanation = root.explanations.find((entry) => entry.id === id[row]);
  return (
    <section class="explanation" aria-label="Explanation" tabIndex={0}>
      {row >= 0 && (
        <p class="muted">
          Session {id[row]} {label[row]}
          {values[row] && ` ${values[row]}`}
          {ending[row]}
        </p>
      )}
      {explanation ? (
        <Explained explanation={explanation} wall={at(wall, row)} />
      ) : (
        row >= 0 && (
          <p class="muted">
            The page holds no explanation of this one. Run{' '}
            <code>callspan explain --id {id[row]}</code>.
          </p>
        )
      )}
    </section>
  );
}
