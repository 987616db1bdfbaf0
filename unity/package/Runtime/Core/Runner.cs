using System;
using System.Collections.Generic;

namespace Demeanor
{
    /// <summary>What a <see cref="Machine"/> and a <see cref="Crowd"/> share. Use each from one thread at a time.</summary>
    public abstract unsafe class Runner : IDisposable
    {
        private DmClip[] clips = Array.Empty<DmClip>();

        private protected Runner()
        {
        }

        /// <summary>The chart that it runs.</summary>
        public Chart Chart { get; private protected set; }

        private protected Handle Handle { get; set; }

        internal virtual nuint Number => Handle.Number;

        public void Dispose()
        {
            Dispose(true);
            GC.SuppressFinalize(this);
        }

        /// <summary>Enters the initial states, or if that has been done only settles. A tick does it too.</summary>
        public void Start() => End(Native.dm_start(Begin()));

        /// <summary>Lets time pass. Timers fire at their own moments inside it.</summary>
        public void Tick(double seconds) => End(Native.dm_tick(Begin(), seconds));

        /// <summary>All that it knows, as JSON.</summary>
        public string Save()
        {
            byte* save;
            Native.dm_save(Number, &save).Check();
            return Interop.Read(save);
        }

        /// <summary>Takes on a save, and returns what it had to drop or take by default.</summary>
        public virtual string[] Load(string save)
        {
            byte* report = null;
            fixed (byte* text = Interop.Utf8(save))
            {
                DmStatus status = Native.dm_load(Begin(), text, &report);
                string[] adjustments = report == null ? null : Interop.ReadLines(report);
                End(status);
                return adjustments;
            }
        }

        /// <summary>Swaps in a changed chart, and keeps the states, parameters and timers that it still has.</summary>
        public abstract void Reload(Chart chart);

        /// <summary>Fills a list with what a machine's latest call caused, or a crowd's latest tick.</summary>
        public void GetHappenings(List<Happening> happenings)
        {
            DmOutput* outputs;
            nuint count;
            Native.dm_outputs(Number, &outputs, &count).Check();
            happenings.Clear();
            for (DmOutput* output = outputs; output < outputs + count; output++)
            {
                DmKind kind = output->verb <= DmVerb.Exit ? DmKind.State : output->verb == DmVerb.Action ? DmKind.Action : DmKind.Task;
                string name = Chart.NameOf(kind, output->index) ?? Interop.Read(output->name);
                happenings.Add(new Happening(new Agent(output->agent), (Verb)output->verb, name, output->time));
            }
            GC.KeepAlive(this);
        }

        protected virtual void Dispose(bool disposing) => Handle?.Dispose();

        /// <summary>Comes right before a call that may run hooks, as <see cref="End"/> comes after.</summary>
        internal virtual nuint Begin() => Number;

        internal virtual void End(DmStatus status) => status.Check();

        private protected void Set(ulong agent, Name param, double value)
        {
            nuint number = Number;
            fixed (byte* name = Chart.Utf8(DmKind.Param, param)) Native.dm_set(number, agent, name, value).Check();
        }

        private protected double Get(ulong agent, Name param)
        {
            nuint number = Number;
            double value;
            fixed (byte* name = Chart.Utf8(DmKind.Param, param)) Native.dm_get(number, agent, name, &value).Check();
            return value;
        }

        private protected void Answer(ulong agent, Name guard, bool answer)
        {
            nuint number = Number;
            fixed (byte* name = Chart.Utf8(DmKind.Guard, guard)) Native.dm_answer(number, agent, name, answer ? 1 : 0).Check();
        }

        private protected bool Send(ulong agent, Name message, Fields fields)
        {
            _ = Number;
            int wasTaken;
            fixed (byte* name = Chart.Utf8(DmKind.Event, message), a = Utf8(fields.A), b = Utf8(fields.B), c = Utf8(fields.C), d = Utf8(fields.D))
            {
                DmField* data = stackalloc DmField[] { Field(a, fields.A), Field(b, fields.B), Field(c, fields.C), Field(d, fields.D) };
                End(Native.dm_send(Begin(), agent, name, data, (nuint)fields.Count, &wasTaken));
            }
            return wasTaken != 0;
        }

        private protected bool ChangeState(ulong agent, Name state, bool force, bool reenter)
        {
            _ = Number;
            int hasMoved;
            fixed (byte* name = Chart.Utf8(DmKind.State, state)) End(Native.dm_goto(Begin(), agent, name, force ? 1 : 0, reenter ? 1 : 0, &hasMoved));
            return hasMoved != 0;
        }

        private protected bool FinishTask(ulong agent, Name task, bool succeeded)
        {
            nuint number = Number;
            int wasRunning;
            fixed (byte* name = Chart.Utf8(DmKind.Task, task)) Native.dm_finish_task(number, agent, name, succeeded ? 1 : 0, &wasRunning).Check();
            return wasRunning != 0;
        }

        private protected bool IsIn(ulong agent, Name state)
        {
            nuint number = Number;
            int isActive;
            fixed (byte* name = Chart.Utf8(DmKind.State, state)) Native.dm_is_in(number, agent, name, &isActive).Check();
            return isActive != 0;
        }

        private protected string[] Why(ulong agent, Name state)
        {
            _ = Number;
            byte* answer;
            fixed (byte* name = Chart.Utf8(DmKind.State, state)) End(Native.dm_why(Begin(), agent, name, &answer));
            return Interop.ReadLines(answer);
        }

        private protected void GetClips(ulong agent, List<Playing> playing)
        {
            nuint count = (nuint)clips.Length;
            do
            {
                if ((int)count > clips.Length) clips = new DmClip[2 * (int)count];
                fixed (DmClip* first = clips) Native.dm_clips(Number, agent, first, (nuint)clips.Length, &count).Check();
            }
            while ((int)count > clips.Length);
            playing.Clear();
            for (int at = 0; at < (int)count; at++) playing.Add(new Playing(clips[at], Chart));
        }

        private static DmField Field(byte* name, (string, double Value) field) => new DmField { name = name, value = field.Value };

        private byte[] Utf8((string Name, double) field) => Chart.Utf8(DmKind.Param, field.Name);
    }

    /// <summary>Up to four fields of an event, as in <c>Fields.Of("damage", 20)</c>. A bool is 0 or 1.</summary>
    public struct Fields
    {
        internal (string, double) A, B, C, D;
        internal int Count;

        public static Fields Of(string name, double value) => default(Fields).And(name, value);

        public readonly Fields And(string name, double value) =>
            Count < 4
                ? new Fields { A = (name, value), B = A, C = B, D = C, Count = Count + 1 }
                : throw new DemeanorException(ErrorKind.BadArgument, "C# sends at most four fields; keep the rest in parameters");
    }
}
