"""The code that thermostat.yaml describes. It remembers, so the order of readings matters."""

GOAL = 21
BAND = 1  # Degrees either side of the goal within which nothing changes.
SETBACK = 3  # Degrees given up while nobody is home.
FROST = 5
REST_MINUTES = 5
AWAY_MINUTES = 30


class Thermostat:
    def __init__(self):
        self.state = "idle"
        self.minutes_in_state = REST_MINUTES
        self.minutes_empty = 0

    def update(self, mode, temperature, window, occupied, minutes):
        """What the unit does after a reading, taken `minutes` after the one before."""
        if minutes <= 0:
            raise ValueError("time must pass between readings")
        self.minutes_in_state += minutes
        self.minutes_empty = 0 if occupied else self.minutes_empty + minutes
        wanted = self.wanted(mode, temperature, window)
        if wanted != self.state:
            if self.state != "idle":
                self.state, self.minutes_in_state = "idle", 0
            elif self.minutes_in_state >= REST_MINUTES or temperature < FROST:
                self.state, self.minutes_in_state = wanted, 0
        return self.state

    def wanted(self, mode, temperature, window):
        if temperature < FROST:
            return "heating"
        if window == "open":
            return "idle"
        slack = SETBACK if self.minutes_empty >= AWAY_MINUTES else 0
        low, high = GOAL - slack, GOAL + slack
        if mode != "cool" and self.state == "heating" and temperature < low + BAND:
            return "heating"
        if self.state == "cooling" and temperature > high - BAND:
            return "cooling"
        if mode != "cool" and temperature < low - BAND:
            return "heating"
        if mode != "heat" and temperature > high + BAND:
            return "cooling"
        return "idle"


thermostat = Thermostat().update
