// Classifies animated properties.

export const GEOMETRY_PROPERTY =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height))/i;

/** @param {KeyframeEffect} effect */
export const listAnimatedProperties = (effect) => effect.getKeyframes().flatMap(Object.keys);
