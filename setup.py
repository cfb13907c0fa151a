"""Hands setuptools the fields that settings.ini holds; pyproject.toml has the rest."""

from configparser import ConfigParser

from setuptools import setup

config = ConfigParser()
config.read("settings.ini", encoding="utf-8")
settings = config.defaults()
extras = {name: value.split() for name, value in config["extras"].items() if name not in settings}

setup(
    author=settings["author"],
    keywords=settings["keywords"].split(),
    install_requires=settings["requirements"].split(),
    extras_require=extras,
)
