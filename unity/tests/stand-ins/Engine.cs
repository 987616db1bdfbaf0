// Stand-ins for the little of Unity that the package uses. They note what is asked of them, and have Unity's signatures.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum KeyCode { None, Alpha1 = 49 }

    public class Object
    {
        public string name { get; set; }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        public List<Component> Components { get; } = new List<Component>();

        public List<Component> Below { get; } = new List<Component>();

        public T AddComponent<T>() where T : Component
        {
            Components.Add(Activator.CreateInstance<T>());
            return (T)Components.Last();
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; set; }

        public T[] GetComponents<T>() => gameObject.Components.OfType<T>().ToArray();

        public T GetComponent<T>() => GetComponents<T>().FirstOrDefault();

        public T GetComponentInChildren<T>() => gameObject.Components.Concat(gameObject.Below).OfType<T>().FirstOrDefault();

        public bool isActiveAndEnabled => true;

        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public sealed class Coroutine
    {
        internal IEnumerator Routine;
    }

    public sealed class WaitForSeconds
    {
        public WaitForSeconds(float seconds) => _ = seconds;
    }

    public class MonoBehaviour : Component
    {
        private readonly List<Coroutine> coroutines = new List<Coroutine>();

        public Coroutine StartCoroutine(IEnumerator routine)
        {
            var coroutine = new Coroutine { Routine = routine };
            if (routine.MoveNext()) coroutines.Add(coroutine);
            return coroutine;
        }

        public void StopCoroutine(Coroutine routine) => coroutines.Remove(routine);

        public void ResumeCoroutines() => coroutines.RemoveAll(it => !it.Routine.MoveNext());
    }

    public sealed class TextAsset : Object
    {
        public byte[] bytes { get; set; }
    }

    public static class Application
    {
        public static bool isEditor => true;
    }

    public static class Resources
    {
        public static List<Object> All { get; } = new List<Object>();

        public static T[] FindObjectsOfTypeAll<T>() where T : Object => All.OfType<T>().ToArray();
    }

    public static class Time
    {
        public static float deltaTime => 0.1f;

        public static float unscaledDeltaTime => 0.5f;

        public static float fixedDeltaTime => 0.02f;
    }

    public static class Input
    {
        public static KeyCode Pressed { get; set; }

        public static bool GetKeyDown(KeyCode key) => key == Pressed;
    }

    public static class PlayerPrefs
    {
        private static readonly Dictionary<string, object> Values = new Dictionary<string, object>();

        public static void SetString(string key, string value) => Values[key] = value;
        public static void SetFloat(string key, float value) => Values[key] = value;
        public static string GetString(string key) => (string)Values[key];
        public static float GetFloat(string key) => (float)Values[key];
    }

    public static class Random
    {
        public static int Range(int minInclusive, int maxExclusive) => minInclusive;
    }

    public static class Debug
    {
        private static readonly List<string> Lines = new List<string>();

        public static void Log(object message) => Lines.Add($"{message}");
        public static void LogWarning(object message, Object context) => Lines.Add($"warning: {message}");

        public static void LogError(object message, Object context) => Lines.Add($"error: {message}");

        public static void LogException(Exception exception, Object context) => LogError(exception.Message, context);

        public static string TakeConsole()
        {
            string all = string.Join("\n", Lines);
            Lines.Clear();
            return all;
        }
    }

    public sealed class GUIStyle { }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }
}

namespace UnityEngine.InputSystem
{
    public enum Key { None, Digit1 = 41 }

    public sealed class KeyControl
    {
        public bool wasPressedThisFrame { get; set; }
    }

    public sealed class Keyboard
    {
        public static Keyboard current { get; set; }

        public Key Pressed { get; set; }

        public KeyControl this[Key key] => new KeyControl { wasPressedThisFrame = key == Pressed };
    }
}
