using System;
using System.IO;
using System.Reflection;
using Demeanor;
using UnityEngine;

/// <summary>Plays the tutorial's Guard as Unity would. STEP3 and the others say how far the tutorial has come.</summary>
internal static class Steps
{
    private const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;

    private static void Call(Guard guard, string message)
    {
        foreach (Component it in guard.gameObject.Components) it.GetType().GetMethod(message, Private)?.Invoke(it, null);
    }

    private static Guard Spawn(float dist, string chart = "guard")
    {
        var guard = new Guard { Dist = dist, gameObject = new GameObject() };
        guard.gameObject.Components.Add(guard);
#if STEP3
        var asset = ScriptableObject.CreateInstance<ChartAsset>();
        typeof(ChartAsset).GetField("baked", Private).SetValue(asset, File.ReadAllBytes($"{chart}.demeanor"));
        guard.gameObject.Components.Add(new ChartRunner { BakedChart = asset, gameObject = guard.gameObject });
#endif
        Call(guard, "Awake");
        return guard;
    }

    /// <summary>A frame takes 0.1 s.</summary>
    private static void Expect(Guard guard, int frames, int strikes)
    {
        for (int frame = 0; frame < frames; frame++) Call(guard, "Update");
        if (guard.Strikes != strikes) throw new InvalidOperationException($"{guard.Strikes} strikes after {frames} frames");
    }

    private static void Main()
    {
        Expect(Spawn(12), 38, 0);
        Expect(Spawn(12), 50, 1);
#if STEP4
        Guard stunned = Spawn(1);
        Expect(stunned, 3, 0);
        stunned.ThrowSand();
#if STEP8
        Expect(Spawn(12, "archer"), 6, 1);
        stunned.Save();
        stunned = Spawn(12);
        stunned.Load();
#endif
        Expect(stunned, 11, 0);
        Expect(stunned, 2, 1);
#endif
    }
}
