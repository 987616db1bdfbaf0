using System;
using System.Collections.Generic;
using System.Linq;

namespace Demeanor.Engine
{
    /// <summary>Fills an agent from a record, which may be from an earlier chart (rules 9 and 10). No hook runs.</summary>
    internal sealed class Restorer
    {
        private readonly Agent agent;
        private readonly ChartData chart;
        private readonly Json record;
        private readonly Moves moves;
        private readonly Adjustments report;

        public Restorer(Agent agent, Json record, Moves moves, Adjustments report) =>
            (this.agent, chart, this.record, this.moves, this.report) = (agent, agent.Chart, record, moves, report);

        public static string[] PathsOf(Json states) => states.Items.Select(state => state["path"].Text).ToArray();

        /// <summary>Returns what each of the record's active states is kept as. The unwritten parameters keep their defaults.</summary>
        public State[] Restore(ICollection<string> unwritten)
        {
            (agent.Now, agent.Seed, agent.Draws, agent.Runs) = (record["time"].Long, record["seed"].Unsigned, record["draws"].Unsigned, (uint)record["runs"].Long);
            agent.Previous = record["previous"] == null ? null : moves.Follow(record["previous"].Text);
            RestoreParams(unwritten);
            var active = new Placement(PathsOf(record["states"]), chart.Root, moves);
            var suspended = record["stack"].Items.SelectMany(layer => layer.Items).Zip(active.OfStack(record["stack"].Items.Select(PathsOf), moves), (saved, it) => (saved, it.Home, it.Layer)).ToArray();
            var all = record["states"].Items.Zip(active.Homes, (saved, home) => (saved, home)).Concat(suspended.Select(it => (it.saved, home: it.Home))).ToArray();
            foreach (var (saved, home) in all) report.DropUnless(home != null, "state", saved["path"].Text);

            // Each suspended state is restored in its slot and put away again, so these come before the active ones.
            foreach (var (saved, home, layer) in suspended.Where(it => it.Home != null)) RestoreSuspended(home, saved, layer);
            FillSlots(active);
            foreach (var (saved, home) in all.Take(active.Homes.Length).Where(it => it.home != null)) RestoreState(home, saved);
            foreach (var (path, inner) in record["history"].Sorted) report.DropUnless(RestoreHistory(moves.Follow(path), inner.Texts), "history of", path);
            // Other states have only their cooldowns.
            IEnumerable<string> marked = record["transitions"].Sorted.Concat(record["trees"].Sorted).Select(it => it.Key);
            foreach (string path in marked.Except(all.Where(it => it.home != null).Select(it => it.saved["path"].Text))) RestoreMarks(moves.Follow(path), path, isKept: false);

            RestoreByName(new HashSet<string>(suspended.Select(it => it.saved["path"].Text)));
            foreach (Json waiting in record["waiting"].Items) RestoreWaiting(waiting[0].Case, waiting[1].Case);
            return active.Homes;
        }

        private void RestoreParams(ICollection<string> unwritten)
        {
            var (restored, dropped, reasons) = (new HashSet<Variable>(), new Adjustments(), new Dictionary<Variable, string>());
            // A parameter's own name wins over one that it had.
            foreach (var (name, value) in record["params"].Sorted.OrderBy(it => chart.Params.Now(it.Key) == null))
            {
                if (chart.Params.NowOrFormerly(name) is not Variable param || restored.Contains(param)) dropped.Drop("parameter", name);
                else if (unwritten.Contains(name)) restored.Add(param);
                else if (param.Restore(Literal.Read(value.Text)) is int bits && restored.Add(param)) agent.SetParam(param.Index, param.Clamp(bits));
                else if (Literal.Read(value.Text).Word is string word) reasons[param] = $"it can no longer be `{word}`";
            }
            foreach (Variable param in chart.Params.Except(restored)) report.Default("parameter", param.Name, reasons.TryGetValue(param, out string reason) ? reason : null);
            report.AddRange(dropped);
        }

        private void RestoreSuspended(State state, Json saved, StackLayer layer)
        {
            agent.Activate(state, saved["elapsed"].Long);
            RestoreState(state, saved);
            bool? succeeded = record["details"][saved["path"].Text]?["completion"]?.Bool;
            agent.PutAway(state, layer, succeeded == null ? null : succeeded.Value ? state.Done : state.Tree?.Failed);
        }

        private void FillSlots(Placement placement)
        {
            State[] placed = placement.Slots.Where(state => state != null).ToArray();
            long[] elapsed = new long[placement.Slots.Length];
            for (int at = 0; at < placement.Homes.Length; at++)
            {
                if (placement.Homes[at] is State home) elapsed[home.Slot] = record["states"][at]["elapsed"].Long;
            }
            // No state is older than its parent, so a new parent is as old as its oldest child.
            var kept = new HashSet<State>(placement.Homes);
            foreach (State state in placed.Skip(1).Reverse().Where(state => !kept.Contains(state.Parent))) elapsed[state.Parent.Slot] = Math.Max(elapsed[state.Parent.Slot], elapsed[state.Slot]);
            foreach (State state in placed) agent.Activate(state, elapsed[state.Slot] = Math.Min(elapsed[state.Slot], elapsed[(state.Parent ?? state).Slot]));
        }

        /// <summary>Restores all about a state that is in its slot.</summary>
        private void RestoreState(State state, Json saved)
        {
            var (path, details) = (saved["path"].Text, record["details"][saved["path"].Text]);
            if (details?["playhead"] is Json playhead) agent.RestorePlayhead(state, playhead, isShown: record["layers"].Any(layer => layer.Value["player"]?[0].Text == path));
            if (state.FrameMark != Cell.None && saved["past_first_frame"].Bool) agent.Cells[state.FrameMark] = Timers.PastFirstFrame;
            agent.RestoreLabelled(saved["durations"], state.Drawn.Where(it => it.Duration.Owner == null).Select(it => (it.Label, it.Cell, 0L)));
            RestoreMarks(state, path, isKept: true);
            if (details == null) return;
            foreach (var (timing, held, _) in chart.Pair(details["held"], state, moves, out _))
            {
                if (timing.Held != null && held["fired_ago"] != null) agent.Cells[timing.HeldSince] = agent.Now - held["fired_ago"].Long;
            }
            foreach (var (_, cell) in state.Was.Where(it => details["was"].Texts.Select(moves.Follow).Contains(it.Other))) agent.Cells[cell] = 1;
            agent.RestoreCounts(state, details["on_clip"]);
        }

        /// <summary>Restores the timers and the tree of the state that had a path.</summary>
        private void RestoreMarks(State state, string path, bool isKept)
        {
            if (record["transitions"][path] is Json timers) report.DropUnless(state != null && RestoreTimers(state, isKept, timers), "cooldown or spent timer of", path);
            if (record["trees"][path] is not Json tree || state != null && agent.RestoreTree(state, isKept, tree, record["details"][path]?["task_args"])) return;
            // A tree that a reload has stopped may be in the record too, with its cooldowns.
            report.DropUnless(report.Contains(Adjustments.Dropped("tree progress of", path)), "tree progress of", path);
        }

        /// <summary>Returns whether every mark was kept.</summary>
        private bool RestoreTimers(State state, bool isKept, Json records)
        {
            var pairs = chart.Pair(records, state, moves, out bool isWhole);
            foreach (var (timing, saved, isRetimed) in pairs)
            {
                // A timer that was moved into the future has yet to fire.
                bool isPast = isKept && (!isRetimed || agent.Opens(state, timing) <= agent.Now);
                if (isPast && timing.Fired != Cell.None && saved["fired_ago"] != null) agent.Cells[timing.Fired] = agent.Now - saved["fired_ago"].Long;
                if (saved["cooldown_left"] is not Json left) continue;
                if (timing.Cooldown == null) isWhole = false;
                else agent.Cells[timing.Cooldown.Cell] = Math.Max(agent.Cells[timing.Cooldown.Cell], agent.Now.Plus(left.Long));
            }
            return isWhole;
        }

        private bool RestoreHistory(State outer, string[] inner)
        {
            // Two states may have become one, which can only remember one's children.
            if (outer == null || outer.Memory == Cell.None || agent.RememberedIn(outer).Any()) return false;
            var placement = new Placement(inner, outer, moves);
            for (int slot = outer.Slot + 1; slot < outer.SlotsEnd; slot++) agent.SetRemembered(outer, slot, placement.Slots[slot]);
            return !placement.Homes.Contains(null);
        }

        private void RestoreByName(HashSet<string> suspended)
        {
            foreach (var (name, left) in record["cooldowns"].Sorted)
            {
                if (chart.Cooldowns.Now(name) is Named cooldown) agent.Cells[chart.FirstCooldown + cooldown.Index] = agent.Now.Plus(left.Long);
                else report.Drop("cooldown", name);
            }
            foreach (var (name, saved) in record["layers"].Sorted)
            {
                bool isFrozen = suspended.Contains(saved["player"]?[0].Text);
                report.DropUnless(chart.Layers.Now(name) is Layer layer && agent.RestoreLayer(layer, saved, record["restarted"][name] ?? new Json(), isFrozen, moves), "clips of the layer", name);
            }
            foreach (var (name, saved) in record["animator"].Sorted)
            {
                if (chart.AnimatorValues.Now(name) is Variable value && value.Restore(Literal.Read(saved.Text)) is int bits) agent.Cells[chart.FirstAnimatorValue + value.Index] = bits;
                else report.Drop("animator value", name);
            }
            foreach (var (name, answer) in (record["answers"] ?? new Json()).Sorted)
            {
                if (chart.Guards.Now(name) is Callee guard) agent.SetAnswer(guard, answer.Bool);
                else report.DropUnless(!answer.Bool, "game guard", name);
            }
        }

        private void RestoreWaiting((string Name, Json Value) queue, (string Name, Json Value) request)
        {
            string name = (request.Value["name"] ?? request.Value["state"] ?? request.Value["source"])?.Text ?? "";
            Message? found = request.Name == "event" ? FindEvent(name, request.Value) : FindChange(name, request.Name, request.Value);
            long left = queue.Value?["left"].Long ?? 0;
            if (found is not Message message || queue.Name == "buffered" && message.Event != null && message.Event.Buffer == null) report.Drop("waiting event", name);
            else if (queue.Name == "delayed")
            {
                message.Waits = queue.Value["id"]?.Text == Describe.WaitsForLock;
                agent.Delay(message, message.Waits ? 0 : left, queue.Value["id"] == null ? null : chart.SendIds.Now(queue.Value["id"].Text));
            }
            else if (queue.Name == "sent" || message.Event == null) agent.Request(message);
            else if (queue.Name == "raised") agent.Raise(message);
            else agent.Buffer(message, message.Event.Buffer == Nanos.Never || left == Nanos.Never ? message.Event.Buffer.Value : left, wasTaken: false);
        }

        private Message? FindChange(string path, string verb, Json saved)
        {
            var message = new Message { State = moves.Follow(path), Force = saved["force"].Bool, Reenter = saved["reenter"]?.Bool == true };
            message.Verb = verb == "goto" ? Verb.To : verb == "push" ? Verb.Push : Verb.Pop;
            bool isPossible = message.State != null && (message.Verb == Verb.Pop || !message.State.IsRoot && (message.Verb == Verb.To || message.State.Kind < StateKind.Final));
            return isPossible ? message : (Message?)null;
        }

        private Message? FindEvent(string name, Json saved)
        {
            State owner = saved["owner"] == null ? null : moves.Follow(saved["owner"].Text);
            EventKind kind = (name.StartsWith("failed", StringComparison.Ordinal) ? owner?.Tree?.Failed : owner?.Done) ?? chart.Events.Nearest(chart.Events.CurrentName(name));
            if (kind == chart.Events.Other && !kind.IsHeard) return null;
            Message message = kind.Blank;
            foreach (var (field, value) in saved["data"].Sorted)
            {
                if (kind.PositionOf(field) is >= 0 and int at && kind.Fields[at].Restore(Literal.Read(value.Text)) is int bits) message.Data[at] = kind.Fields[at].Clamp(bits);
                else report.Drop("event field", $"{name}.{field}");
            }
            return message;
        }
    }
}
