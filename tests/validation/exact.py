"""Exact solutions of the shallow-water equations and of the infiltration laws, in metres and seconds."""

import numpy as np
from scipy.optimize import brentq

GRAVITY = 9.81
MM_PER_HOUR = 1e-3 / 3600


def ritter(distance, time, upstream):
    """Depth at a distance downstream of a dam that broke onto a dry bed."""
    celerity = np.sqrt(GRAVITY * upstream)
    return np.clip((2 * celerity - distance / time) / 3, 0, celerity) ** 2 / GRAVITY


def stoker(distance, time, upstream, downstream):
    """The same onto a wet bed: Ritter's fan, cut off by a plateau that ends in a bore."""

    def speed_behind_fan(depth):
        return 2 * (np.sqrt(GRAVITY * upstream) - np.sqrt(GRAVITY * depth))

    def speed_behind_bore(depth):
        return (depth - downstream) * np.sqrt(GRAVITY / 2 * (1 / depth + 1 / downstream))

    plateau = brentq(lambda depth: speed_behind_fan(depth) - speed_behind_bore(depth), downstream, upstream)
    bore_speed = plateau * speed_behind_fan(plateau) / (plateau - downstream)
    return np.where(distance < bore_speed * time, np.maximum(ritter(distance, time, upstream), plateau), downstream)


def thacker(x, y, time):
    """Depth in inputs/thacker.yaml: a lens of water whose centre circles the bowl's axis."""
    deepest, orbit = 0.1, 0.5
    angle = np.sqrt(2 * GRAVITY * deepest) * time
    return deepest * np.maximum(0, 1 - (x - 2 - orbit * np.cos(angle)) ** 2 - (y - 2 - orbit * np.sin(angle)) ** 2)


def vortex_level(x, y):
    """Level about the centre of inputs/vortex.yaml: g d(level)/dr = v^2 / r, with v = r exp((1 - r^2) / 2)."""
    return 1 - np.exp(1 - x**2 - y**2) / (2 * GRAVITY)


def sheet_depth(distance, rain, slope, manning):
    """The kinematic wave's steady depth at a distance below the top of a plane."""
    return (manning * rain * distance / np.sqrt(slope)) ** 0.6


def horton(time, rain, initial_rate, final_rate, decay):
    """Depth taken in: all the rain until the capacity has fallen to it, then the capacity."""
    excess = initial_rate - final_rate
    ponding = np.minimum(time, np.log(excess / (rain - final_rate)) / decay)
    return (
        rain * ponding
        + final_rate * (time - ponding)
        + excess / decay * (np.exp(-decay * ponding) - np.exp(-decay * time))
    )


def green_ampt(time, rain, conductivity, suction, moisture_deficit):
    """Depth taken in, by Mein and Larson's solution for steady rain."""
    head = suction * moisture_deficit
    at_ponding = head * conductivity / (rain - conductivity)

    def time_to_take(depth):
        since_ponding = depth - at_ponding - head * np.log((head + depth) / (head + at_ponding))
        return at_ponding / rain + since_ponding / conductivity

    def taken(until):
        if rain * until <= at_ponding:
            return rain * until
        return brentq(lambda depth: time_to_take(depth) - until, at_ponding, rain * until)

    return np.array([taken(until) for until in time])
